#pragma once

#include "base/text.hpp"
#include "lab/study/outcome.hpp"

/// A study as tables, for the terminal and the report. The first row is the heading.
namespace c4 {

/// Each arm's cost and habits, as means over its seeds.
Rows arm_table(const StudyOutcome& study);

/// Its footnote as a line, if it needs one.
std::string arm_note(const StudyOutcome& study);

Rows rating_table(const StudyOutcome& study);

Rows comparison_table(std::span<const StudyComparison> comparisons);

/// What the intervals of the comparisons mean.
std::string comparison_note(const StudyOutcome& study);

}  // namespace c4
