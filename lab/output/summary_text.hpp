#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"
#include "lab/experiment/summary.hpp"

/// A summary for people.
namespace c4 {

/// What the latest comparison found, a sentence each.
std::vector<std::string> findings_of(const Summary& summary);
/// The name of the strongest arm, or `inconclusive`.
std::string verdict_of(const Summary& summary);
std::string headline_of(const Summary& summary);

/// How good an arm's champion is, and what it cost.
std::vector<std::string> arm_sentences(const ArmSummary& arm);

/// How it stands and, while it runs, the share of its budget that is used and the time left.
std::string describe_status(const Summary& summary);

/// Its verdict, and how good each arm is.
std::string summary_text(const Summary& summary);

/// The rest of what a run's latest comparison measured.
std::string findings_text(const Summary& summary);

/// What to type once a run has ended or stopped.
std::string next_steps(const Summary& summary, const fs::path& folder, const Context& context);

/// For a run that goes on.
std::string interim_text(const Summary& summary);

// A study as tables, for the terminal and the report. The first row is the heading.

/// Each arm's cost and habits, as means over its seeds.
Rows arm_table(const Summary& study);

/// Its footnote as a line, if it needs one.
std::string arm_note(const Summary& study);

Rows rating_table(const Summary& study);

Rows comparison_table(std::span<const Comparison> comparisons);

/// What the intervals of the comparisons mean.
std::string comparison_note(const Summary& study);

}  // namespace c4
