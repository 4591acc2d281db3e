#pragma once

#include <span>
#include <string>

#include "lab/study/outcome.hpp"

namespace c4 {

/// An SVG of a study's comparisons: a row each, with its interval and a dot for each seed. If
/// `arms` are named, it has their comparisons alone, in that order.
std::string comparison_plot(const StudyOutcome& study, std::span<const std::string> arms);

}  // namespace c4
