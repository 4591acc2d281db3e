#pragma once

#include <span>
#include <string>

#include "lab/run/run.hpp"

/// The ways into a run. All throw InputError, having changed nothing, if it cannot go ahead.
namespace c4 {

RunStart new_run(const Plan& plan, const std::optional<fs::path>& folder);

/// The plan is the folder's config.yaml, edits included, with the KEY=VALUE of each `--set`.
RunStart resumed_run(const fs::path& folder, std::span<const std::string> overrides,
                     Console& console);

/// The same, under a plan that is given.
RunStart resumed_run(const fs::path& place, const Plan& plan, Console& console);

/// Starts the plan in this folder, or resumes the run that is there. That keeps its own config,
/// which a resume may have changed, and must be a run of this plan. Empty if it has finished.
std::optional<RunStart> new_or_resumed_run(const Plan& plan, const fs::path& folder,
                                           Console& console);

}  // namespace c4
