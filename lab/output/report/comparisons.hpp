#pragma once

#include "base/json.hpp"

/// Comparisons, arranged for the report's reader.
namespace c4 {

/// Tells a match or a study's comparison from the other arm's side.
void turn_around(Json& match);

/// A study's tables, and its comparisons in groups that each fit a plot.
Json study_results(Json status);

}  // namespace c4
