#include "lab/experiment/summary.hpp"

#include <numeric>

namespace c4 {
namespace {

ArmOverSeeds arm_over_seeds(const ArmPlan& arm, std::span<const SeedState> seeds) {
  const std::size_t stage = leading_stage(seeds, [&](const Standing& standing) {
    return find_named(standing.arms, arm.name) != nullptr;
  });
  ArmOverSeeds all{.name = arm.name, .share = seeds.front().stages[stage].share};
  for (const SeedState& seed : seeds) {
    if (const ArmSummary* then = find_named(seed.stages[stage].arms, arm.name)) {
      all.seeds.push_back(*then);
    }
  }
  return all;
}

double share_of_all_budgets(const Plan& plan, std::span<const SeedState> seeds) {
  double used = 0;
  double whole = 0;
  for (const SeedState& seed : seeds) {
    for (const auto& [name, config] : plan.arms) {
      const ArmSummary* arm = find_named(seed.arms, name);
      whole += config.budget_times;
      used += arm != nullptr ? config.budget_times * arm->share_used : 0;
    }
  }
  return used / whole;
}

}  // namespace

double ArmOverSeeds::mean(const std::function<double(const ArmSummary&)>& measure) const {
  return std::transform_reduce(seeds.begin(), seeds.end(), 0.0, std::plus(), measure) /
         static_cast<double>(seeds.size());
}

std::optional<Rating> ArmOverSeeds::rating_range() const {
  std::vector<double> ratings;
  for (const ArmSummary& seed : seeds) {
    if (seed.diagnosis->rating) {
      ratings.push_back(seed.diagnosis->rating->estimate);
    }
  }
  if (ratings.empty()) {
    return std::nullopt;
  }
  return Rating{
      .estimate = std::accumulate(ratings.begin(), ratings.end(), 0.0) / std::ssize(ratings),
      .low = std::ranges::min(ratings),
      .high = std::ranges::max(ratings)};
}

std::vector<ArmSummary> Summary::first_arms() const {
  std::vector<ArmSummary> whole = seeds.front().arms;
  std::erase_if(whole, [](const ArmSummary& arm) { return arm.trainer.empty(); });
  return whole;
}

std::vector<std::string> Summary::warnings() const {
  std::vector<std::string> all;
  // An arm's warnings are much the same in each seed, so only its first seed with any is given.
  std::map<std::string, const SeedState*> first_seed;
  for (const SeedState& seed : seeds) {
    for (const ArmSummary& arm : seed.arms) {
      const std::string folder = arm.folder();
      for (const std::string& warning : arm.warnings) {
        if (first_seed.emplace(arm.name, &seed).first->second == &seed) {
          all.push_back(attributed(folder, warning));
        }
      }
      if (!arm.error.empty() && plan.is_study()) {
        all.push_back(attributed(folder, arm.error));
      }
      const double share =
          find_named(plan.arms, arm.name)->config.own_budget().share_used(arm.spent);
      if (share > 1.25 && plan.is_study()) {
        all.push_back(fmt::format("{} had {:.1f} times its budget.", folder, share));
      }
    }
  }
  return all;
}

std::vector<NotedChange> Summary::changes() const {
  std::vector<NotedChange> merged;
  for (const ArmSummary& arm : seeds.front().arms) {
    for (const NotedChange& change : arm.changes) {
      const auto same = std::ranges::find_if(merged, [&](const NotedChange& other) {
        return static_cast<const Change&>(other) == change &&
               find_named(other.arms, arm.name) == nullptr;
      });
      (same != merged.end() ? *same : merged.emplace_back(NotedChange{change, {}}))
          .arms.push_back({arm.name, change.arms.empty() ? Spent() : change.arms.front().spent});
    }
  }
  for (NotedChange& change : merged) {
    if (change.arms.size() == 1 && plan.kind == RunKind::experiment) {
      change.key = fmt::format("arms.{}.{}", change.arms.front().name, change.key);
    }
  }
  return merged;
}

Summary summary_of(Plan plan, std::vector<SeedState> seeds, RunState unless_finished) {
  const bool is_finished =
      std::ranges::count(seeds, RunStatus::finished, &SeedState::status) == std::ssize(seeds);
  Summary summary{is_finished ? RunState{RunStatus::finished} : std::move(unless_finished)};
  summary.share_used = share_of_all_budgets(plan, seeds);
  summary.comparisons = compare_over_seeds(plan, compared_arms(plan.arms), seeds);
  summary.strongest = strongest_arm(
      plan.arms, std::vector<Judgement>(summary.comparisons.begin(), summary.comparisons.end()));
  // Apart, so that naming a player cannot widen the arms' intervals and change the verdict.
  append(summary.comparisons, compare_over_seeds(plan, outside_pairs(plan), seeds));
  summary.arms = mapped(plan.arms, [&](const ArmPlan& arm) { return arm_over_seeds(arm, seeds); });
  summary.plan = std::move(plan);
  summary.seeds = std::move(seeds);
  return summary;
}

Summary read_jobs(const Plan& plan, const fs::path& folder, RunState unless_finished) {
  std::vector<SeedState> seeds(plan.base.seeds);
  for (int seed = 0; seed < plan.base.seeds; ++seed) {
    seeds[seed] = read_seed(plan, folder, seed);
  }
  return summary_of(plan, std::move(seeds), std::move(unless_finished));
}

Summary read_status(const fs::path& folder) {
  require_run(folder);
  const Plan plan = stored_plan(folder);
  // Asked first, or a run that ends in between would seem to have been killed.
  const bool is_live = HeldFolder::is_held(folder) || HeldFolder::is_held(whole_run_of(folder));
  const Json stored = read_summary(folder);
  // The jobs say whether the whole has finished, but not why it has not.
  RunState state = stored.is_null() ? RunState{RunStatus::running} : from_record<RunState>(stored);
  if (state.status == RunStatus::running || state.status == RunStatus::finished) {
    state.status = is_live ? RunStatus::running : RunStatus::interrupted;
  }
  Summary summary = read_jobs(plan, folder, state);
  if (summary.status == RunStatus::running) {
    summary.seconds_left = read_progress(folder).seconds_left;
  }
  return summary;
}

std::string attributed(const std::string& job_folder, const std::string& message) {
  return message.starts_with(job_folder) ? message : job_folder + ": " + message;
}

}  // namespace c4
