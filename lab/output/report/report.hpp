#pragma once

#include <span>
#include <string>

#include "base/files.hpp"
#include "lab/experiment/summary.hpp"

namespace c4 {

inline constexpr std::size_t max_overlaid_runs = 32;

/// One HTML page, with no outside resource, over the files of these runs, which may be live. Throws
/// InputError if a folder holds no run.
std::string report_page(std::span<const fs::path> folders);

/// The runs' numbers as CSV, with a row for each arm, seed and comparison point. Throws InputError
/// if a folder holds no run.
std::string numbers_csv(std::span<const fs::path> folders);

/// An SVG of a study's comparisons: a row each, with its interval and a dot for each seed. If
/// `arms` are named, it has their comparisons alone, in that order.
std::string comparison_plot(const Summary& study, std::span<const std::string> arms);

}  // namespace c4
