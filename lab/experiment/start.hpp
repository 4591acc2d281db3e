#pragma once

#include "lab/experiment/summary.hpp"
#include "lab/experiment/users_code.hpp"

namespace c4 {

struct RunStart {
  Plan plan;
  HeldFolder folder;
  std::vector<Change> changes;  ///< that a resume makes
};

// The ways into a run. All throw InputError, having changed nothing, if it cannot go ahead.

RunStart new_run(const Plan& plan, const std::optional<fs::path>& folder, const Context& context);

/// The plan is the folder's config.yaml, edits included, and then the overrides.
RunStart resumed_run(const fs::path& folder, std::span<const Setting> overrides, Context& context,
                     bool allows_changed_functions = false);

/// Starts the plan in this folder, or resumes the run that is there. That keeps its own config,
/// which a resume may have changed, and must be a run of this plan. Empty if it has finished.
std::optional<RunStart> new_or_resumed_run(const Plan& plan, const fs::path& folder,
                                           Context& context);

/// Whether the job has finished under the plan's present config, and its model is whole.
bool is_done(const Plan& plan, const fs::path& folder, JobId job);

}  // namespace c4
