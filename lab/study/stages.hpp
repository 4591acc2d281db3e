#pragma once

#include <vector>

#include "base/files.hpp"
#include "lab/study/jobs.hpp"

/// A study takes all its jobs through one stage of their budgets before the next, and compares
/// their champions at the end of each.
namespace c4 {

/// As shares of the budget, of which the last is 1.
std::vector<double> stage_ends(const Config& study);

/// An arm as it was at the end of each stage but the last, if it was compared there.
std::vector<std::optional<ArmSummary>> arm_at_stage_ends(const ArmSummary& now,
                                                         const fs::path& arm_folder,
                                                         const Config& config);

/// The first stage at whose end a job has yet to be compared, or else the last.
std::size_t next_stage(const Plan& study, const fs::path& folder, Job job);

}  // namespace c4
