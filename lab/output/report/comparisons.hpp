#pragma once

#include "base/json.hpp"
#include "lab/run/summary.hpp"

namespace c4 {

/// A study's tables, and its comparisons in groups that each fit a plot of the report.
Json study_results(const Summary& status);

}  // namespace c4
