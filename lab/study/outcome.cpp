#include "lab/study/outcome.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "lab/config/arm_pairs.hpp"
#include "lab/output/caveats.hpp"
#include "lab/output/findings.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/study/jobs.hpp"

namespace c4 {
namespace {

ArmOverSeeds arm_over_seeds(const ArmPlan& arm, std::span<const SeedState> seeds) {
  const std::size_t stage = leading_stage(seeds, [&](const Standing& standing) {
    return find_named(standing.arms, arm.name) != nullptr;
  });
  ArmOverSeeds all{.name = arm.name, .share = stage_ends(arm.config)[stage]};
  for (const SeedState& seed : seeds) {
    if (const ArmSummary* then = find_named(seed.stages[stage].arms, arm.name)) {
      all.seeds.push_back(*then);
    }
  }
  return all;
}

/// Those of the finished arms, and of the earlier champions that a comparison still rests on.
std::vector<std::string> caveats_over(const Plan& study, std::span<const SeedState> seeds) {
  const std::vector<double> ends = stage_ends(study.base);
  std::map<std::size_t, std::set<std::string>, std::greater<>> arms_by_stage;
  for (const ArmPlan& arm : study.arms) {
    arms_by_stage[ends.size() - 1].insert(arm.name);
  }
  for (const ArmPair& pair : compared_arms(study.arms)) {
    arms_by_stage[leading_stage(seeds, pair)].insert({pair.a, pair.b});
  }
  std::vector<std::string> all;
  for (const auto& entry : arms_by_stage) {
    const std::size_t stage = entry.first;
    const auto results = mapped(seeds, [&](const SeedState& seed) {
      SeedResult result = seed.stages[stage].arms;
      std::erase_if(result,
                    [&](const ArmSummary& arm) { return !entry.second.contains(arm.name); });
      return result;
    });
    for (const std::string& caveat : caveats(study.arms, results)) {
      if (!contains(all, caveat)) {
        all.push_back(ends[stage] < 1
                          ? fmt::format("At {} of the budget: {}", share_text(ends[stage]), caveat)
                          : caveat);
      }
    }
  }
  return all;
}

/// An arm's warnings are much the same in each seed, so only the first seed's with any are given.
void add_warnings(Summary& summary, const Plan& study, std::span<const SeedState> seeds) {
  std::map<std::string, std::size_t> first_seed;
  for (std::size_t seed = 0; seed < seeds.size(); ++seed) {
    const fs::path place = seed_folder("", static_cast<int>(seed));
    for (const auto& [arm, text, is_failure] : seeds[seed].warnings) {
      if (arm.empty() || is_failure || first_seed.emplace(arm, seed).first->second == seed) {
        summary.warnings.push_back(text);
      }
    }
    for (const auto& [name, config] : study.arms) {
      const ArmSummary* arm = find_named(seeds[seed].arms, name);
      const double share = arm != nullptr ? config.own_budget().share_used(arm->spent) : 0;
      if (share > 1.25) {
        summary.warnings.push_back(
            fmt::format("{} had {:.1f} times its budget.", (place / name).string(), share));
      }
    }
  }
}

double share_of_all_budgets(const Plan& study, std::span<const SeedState> seeds) {
  double used = 0;
  double whole = 0;
  for (const SeedState& seed : seeds) {
    for (const auto& [name, config] : study.arms) {
      whole += config.budget_times;
      if (const ArmSummary* arm = find_named(seed.arms, name)) {
        used += std::min(config.budget_times, config.budget.share_used(arm->spent));
      }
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

Summary study_summary(const Plan& study, const fs::path& folder) {
  StudyOutcome outcome{.stage_ends = stage_ends(study.base)};
  std::vector<SeedState>& seeds = outcome.seeds;
  for (int seed = 0; seed < study.base.seeds; ++seed) {
    seeds.push_back(read_seed(study, folder, seed));
  }
  const bool is_finished =
      std::ranges::count(seeds, RunStatus::finished, &SeedState::status) == std::ssize(seeds);
  outcome.share_used = is_finished ? 1 : share_of_all_budgets(study, seeds);
  outcome.comparisons = compare_over_seeds(study, compared_arms(study.arms), seeds);
  outcome.strongest = strongest_arm(
      study.arms, std::vector<Judgement>(outcome.comparisons.begin(), outcome.comparisons.end()));
  // Apart, so that naming a player cannot widen the arms' intervals and change the verdict.
  append(outcome.comparisons, compare_over_seeds(study, outside_pairs(study), seeds));

  Summary summary = summary_of(study.base, study.kind);
  summary.status = is_finished ? RunStatus::finished : RunStatus::running;
  summary.caveats = caveats_over(study, seeds);
  add_warnings(summary, study, seeds);
  for (const ArmPlan& arm : study.arms) {
    outcome.arms.push_back(arm_over_seeds(arm, seeds));
    if (const ArmSummary* first = find_named(seeds[0].arms, arm.name)) {
      summary.arms.emplace_back(*first).model = seed_folder("", 0) / arm.name / model_file_name;
    }
  }
  summary.study = std::make_shared<StudyOutcome>(std::move(outcome));
  return summary;
}

}  // namespace c4
