#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/json.hpp"

/// A summary for people.
namespace c4 {

/// How good an arm's champion is, and what it cost.
std::vector<std::string> arm_sentences(const std::string& name, const Json& arm);

/// How sure the verdict on a match or a study's comparison is.
std::string certainty_of(const Json& match);

/// Its caveats, its verdict, and how good each arm is.
std::string summary_text(const Json& summary);

/// The rest of what a run's latest comparison measured.
std::string findings_text(const Json& summary);

/// What to type once a run has ended or stopped.
std::string next_steps(const Json& summary, const std::filesystem::path& folder);

/// With c4lab named as the user started it, which may be through the launcher.
std::string command_to_type(std::string_view arguments);

}  // namespace c4
