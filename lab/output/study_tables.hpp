#pragma once

#include "base/json.hpp"
#include "base/table.hpp"

/// A study's summary as tables, for the terminal and the report. The first row is the heading.
namespace c4 {

/// Each arm's cost and habits, as means over its seeds.
Rows arm_table(const Json& summary);

/// Its footnote as a line, if it needs one.
std::string arm_note(const Json& summary);

Rows rating_table(const Json& summary);

Rows comparison_table(const Json& summary);

/// What the intervals of the comparisons mean.
std::string comparison_note(const Json& summary);

}  // namespace c4
