#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace c4 {

/// The runs' numbers as CSV, with a row for each arm, seed and comparison point. Throws InputError
/// if a folder holds no run.
std::string numbers_csv(std::span<const std::filesystem::path> folders);

}  // namespace c4
