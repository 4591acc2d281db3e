#pragma once

#include "lab/config/config.hpp"

/// Every run is its arms times its seeds. Each of those is a job, which trains on its own.
namespace c4 {

/// Both count from 0.
struct JobId {
  int seed = 0;
  std::size_t arm = 0;
};

/// Seed by seed, and in each the longest first, so that the cores finish together.
std::vector<JobId> jobs_of(const Plan& plan);

/// The experiment of that seed alone.
Plan seed_plan(Plan plan, int seed);

/// A config for `train`, which holds all that the job's weights depend on.
Config job_config(const Plan& plan, JobId job);

/// A run takes all its jobs through one stage of their budgets before the next. A stage is a share
/// of the budget: `compare.every` if that tells one, but never under a twentieth.
Interval stage_length(const Config& config);

}  // namespace c4
