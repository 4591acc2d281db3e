#include "lab/study/jobs.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "lab/config/options.hpp"
#include "lab/run/memory.hpp"
#include "lab/run/placement.hpp"
#include "lab/run/status.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {

std::vector<Job> jobs_of_seed(const Plan& study, int seed) {
  std::vector<Job> jobs;
  for (std::size_t arm = 0; arm < study.arms.size(); ++arm) {
    if (!study.is_in_pair(study.arms[arm])) {
      jobs.push_back({.seed = seed, .arm = arm});
    }
  }
  std::ranges::stable_sort(jobs, std::greater(),
                           [&](Job job) { return study.arms[*job.arm].config.budget_times; });
  if (study.has_pair()) {
    jobs.insert(jobs.begin(), {.seed = seed});
  }
  return jobs;
}

std::vector<Job> jobs_of(const Plan& study) {
  std::vector<Job> jobs;
  for (int seed = 0; seed < study.base.seeds; ++seed) {
    append(jobs, jobs_of_seed(study, seed));
  }
  return jobs;
}

Plan job_plan(const Plan& study, Job job) {
  const auto narrow = [&](Config& config) {
    config.seeds = 1;
    config.seed = (config.seed + job.seed) % (largest_seed + 1);
    std::erase_if(config.against,
                  [&](const std::string& name) { return has_arm(study.arms, name); });
  };
  if (!job.arm) {
    Plan plan{.kind = study.kind, .base = study.base};
    narrow(plan.base);
    for (const ArmPlan& arm : study.arms) {
      if (study.is_in_pair(arm)) {
        narrow(plan.arms.emplace_back(arm).config);
      }
    }
    return plan;
  }
  ArmPlan arm = study.arms[*job.arm];
  Config& config = arm.config;
  narrow(config);
  // A training run knows no arm's name, so the name goes into the seed.
  config.seed = arm.rng().next() % largest_seed;
  config.name = arm.name;
  config.budget = config.own_budget();
  for (PastBudget& past : config.budget_history) {
    past.budget = past.budget.times(config.budget_times);
  }
  config.budget_times = 1;
  return training_plan(config);
}

fs::path job_folder(const Plan& study, Job job) {
  return job.arm ? seed_folder("", job.seed) / study.arms[*job.arm].name
                 : seed_folder("", job.seed);
}

Summary job_status(const Plan& study, const fs::path& folder, Job job) {
  const fs::path place = folder / job_folder(study, job);
  Summary summary{.status = RunStatus::waiting};
  try {
    summary = is_run(place) ? read_status(place) : summary;
  } catch (const InputError& error) {
    return {.status = RunStatus::interrupted, .warnings = {error.what()}};
  }
  const Budget budget = job_plan(study, job).base.budget;
  for (const ArmSummary& arm : summary.arms) {
    const bool is_whole =
        budget.share_used(arm.spent) >= 1 && arm.diagnosis && fs::exists(place / arm.model);
    if (summary.status == RunStatus::finished && !is_whole) {
      summary.status = RunStatus::waiting;
    }
  }
  return summary;
}

bool is_done(const Plan& study, const fs::path& folder, Job job) {
  const fs::path place = folder / job_folder(study, job);
  const Plan plan = job_plan(study, job);
  return job_status(study, folder, job).status == RunStatus::finished &&
         plan_yaml(stored_plan(place)) == plan_yaml(plan) && has_whole_models(plan, place);
}

std::string attributed(const std::string& job_folder, const std::string& message) {
  return message.starts_with(job_folder + ' ') ? message : job_folder + ": " + message;
}

Seating seating_of(const Plan& study, bool runs_a_pair, bool has_helpers) {
  const int threads = threads_or_all_cores(study.base.threads);
  const auto that_fit = static_cast<int>(memory_available() / memory_needed(study));
  if (const int most = std::min(that_fit, seeds_in_a_batch(study)); most > 1 && !has_helpers) {
    const int groups = (study.base.seeds + most - 1) / most;
    const int lanes = (study.base.seeds + groups - 1) / groups;
    const int lane_threads = std::max(1, threads / lanes);
    return {.lanes = lanes,
            .pair_threads = lane_threads,
            .arm_threads = lane_threads,
            .shares_batches = true};
  }
  // Other jobs on a GPU take turns, as a run's arms do.
  const bool take_turns = has_helpers || std::ranges::any_of(study.arms, [](const ArmPlan& arm) {
                            return place(arm.config).device.gpu.has_value();
                          });
  const int width = study.has_pair() && !take_turns ? 2 : 1;
  // Arms that were added get the threads that each of the first pair got.
  const int jobs = study.has_pair() ? study.base.seeds : static_cast<int>(jobs_of(study).size());
  const int lanes = take_turns ? 1 : std::max(1, std::min({threads / width, that_fit, jobs}));
  const int lane_threads = threads / lanes;
  return {.lanes = runs_a_pair
                       ? lanes
                       : std::max(lanes, std::min(that_fit, lanes * std::min(width, lane_threads))),
          .pair_threads = lane_threads,
          .arm_threads = fair_threads(study, std::max(1, lane_threads / width))};
}

}  // namespace c4
