#pragma once

#include <span>
#include <string>

#include "base/files.hpp"

namespace c4 {

/// The runs' numbers as CSV, with a row for each arm, seed and comparison point. Throws InputError
/// if a folder holds no run.
std::string numbers_csv(std::span<const fs::path> folders);

}  // namespace c4
