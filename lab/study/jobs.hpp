#pragma once

#include <optional>
#include <vector>

#include "base/files.hpp"
#include "lab/config/config.hpp"
#include "lab/run/results.hpp"

/// A study is cut into jobs, each a run with a folder and checkpoints of its own. Two arms on one
/// budget make one job a seed, and meet as they go. Otherwise each arm of each seed is a job.
namespace c4 {

struct Job {
  int seed = 0;                    ///< counting from 0
  std::optional<std::size_t> arm;  ///< or both
};

/// The longest first, so that the cores finish together.
std::vector<Job> jobs_of_seed(const Plan& study, int seed);
std::vector<Job> jobs_of(const Plan& study);

Plan job_plan(const Plan& study, Job job);

/// Relative to the study's folder.
fs::path job_folder(const Plan& study, Job job);

/// As read_status(), but also for a job whose summary is damaged. One that has not begun is
/// `waiting`, and so is one that has ended and since lost its model or got a larger budget.
Summary job_status(const Plan& study, const fs::path& folder, Job job);

/// Whether it has finished under the study's present config, and its models are whole.
bool is_done(const Plan& study, const fs::path& folder, Job job);

/// A job's message, with its folder's name in front unless it begins with that.
std::string attributed(const std::string& job_folder, const std::string& message);

/// How one process shares its threads among jobs.
struct Seating {
  int lanes = 1;  ///< jobs at once: enough to fill the threads, if memory allows
  int pair_threads = 1;
  int arm_threads = 1;          ///< for a job of one arm
  bool shares_batches = false;  ///< the lanes are seeds of one arm, on one card
};

Seating seating_of(const Plan& study, bool runs_a_pair, bool has_helpers = false);

// A study takes all its jobs through one stage of their budgets before the next, and compares
// their champions at the end of each.

/// As shares of the budget, of which the last is 1.
std::vector<double> stage_ends(const Config& study);

/// An arm as it was at the end of each stage but the last, if it was compared there.
std::vector<std::optional<ArmSummary>> arm_at_stage_ends(const ArmSummary& now,
                                                         const fs::path& arm_folder,
                                                         const Config& config);

/// The first stage at whose end a job has yet to be compared, or else the last.
std::size_t next_stage(const Plan& study, const fs::path& folder, Job job);

}  // namespace c4
