#include "lab/config/jobs.hpp"

namespace c4 {
namespace {

void move_seed(Config& config, int seed) {
  config.seeds = 1;
  config.seed = (config.seed + seed) % (largest_seed + 1);
}

double percent_between_comparisons(const Config& config) {
  const auto& [unit, amount] = config.compare_every;
  const auto& [time, cpu, games] = config.budget;
  if (unit == Interval::Unit::games && games) {
    return 100 * amount / static_cast<double>(*games);
  }
  if (unit == Interval::Unit::seconds && (time || cpu)) {
    return 100 * amount / (time ? *time : *cpu);
  }
  if (unit == Interval::Unit::never) {
    return 100;
  }
  return unit == Interval::Unit::percent ? amount : Config().compare_every.amount;
}

}  // namespace

std::vector<JobId> jobs_of(const Plan& plan) {
  std::vector<JobId> jobs(plan.base.seeds * plan.arms.size());
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    jobs[i] = {static_cast<int>(i / plan.arms.size()), i % plan.arms.size()};
  }
  std::ranges::stable_sort(jobs, {}, [&](JobId job) {
    return std::pair(job.seed, -plan.arms[job.arm].config.budget_times);
  });
  return jobs;
}

Plan seed_plan(Plan plan, int seed) {
  move_seed(plan.base, seed);
  for (ArmPlan& arm : plan.arms) {
    move_seed(arm.config, seed);
  }
  return plan;
}

Config job_config(const Plan& plan, JobId job) {
  Config config = plan.arms[job.arm].config;
  if (plan.kind == RunKind::train) {
    return config;
  }
  move_seed(config, job.seed);
  config.as_arm = plan.arms[job.arm].name;
  std::erase_if(config.against, [&](const std::string& name) { return has_arm(plan.arms, name); });
  const double times = std::exchange(config.budget_times, 1);
  config.budget = config.budget.times(times);
  config.compare_every = config.compare_every.times(times);
  for (PastBudget& past : config.budget_history) {
    past.budget = past.budget.times(times);
  }
  return config;
}

Interval stage_length(const Config& config) {
  constexpr double shortest = 5;
  const double every = percent_between_comparisons(config);
  return {Interval::Unit::percent, every * std::ceil(shortest / every)};
}

}  // namespace c4
