#pragma once

#include <string>
#include <vector>

#include "lab/output/live_files.hpp"
#include "lab/run/results.hpp"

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

/// Its caveats, its verdict, and how good each arm is.
std::string summary_text(const Summary& summary);

/// The rest of what a run's latest comparison measured.
std::string findings_text(const Summary& summary);

/// What to type once a run has ended or stopped.
std::string next_steps(const Summary& summary, const Whereabouts& whereabouts);

/// With c4lab named as the user started it, which may be through the launcher.
std::string command_to_type(std::string_view arguments);

}  // namespace c4
