#pragma once

#include <span>
#include <string>

#include "base/files.hpp"

namespace c4 {

inline constexpr std::size_t max_overlaid_runs = 32;

/// One HTML page, with no outside resource, over the files of these runs, which may be live. Throws
/// InputError if a folder holds no run.
std::string report_page(std::span<const fs::path> folders);

}  // namespace c4
