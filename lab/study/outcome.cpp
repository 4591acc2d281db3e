#include "lab/study/outcome.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/run/summary.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/study/comparisons.hpp"
#include "lab/study/stages.hpp"

namespace c4 {
namespace {

/// What an arm spent, and how its champion plays.
Json measures_of(const Json& arm, const Config& config) {
  Json measures =
      joined(record(from_record<Spent>(arm)), {{"generations", arm.value("generations", 0)}});
  const Json& diagnosis = arm.at("diagnosis");
  for (const char* key : {"beats_random", "takes", "blocks", "top_column_share"}) {
    measures[key] = diagnosis.at(key);
  }
  measures["mistakes"] = diagnosis.at("grade").at("of_all").at("rate");
  measures["collapsed"] = diagnosis.at("collapsed") == true ? 1 : 0;
  measures["looks_ahead"] = config.learner().looks_ahead() ? 1 : 0;
  if (diagnosis.contains("rating")) {
    measures["rating"] = diagnosis["rating"];
  }
  return measures;
}

Json seed_record(const Plan& study, int seed, const SeedState& state) {
  Json arms = Json::object();
  for (const ArmPlan& arm : study.arms) {
    if (state.stages.back().arms.contains(arm.name)) {
      arms[arm.name] = measures_of(state.arms[arm.name], arm.config);
    }
  }
  return {{"folder", seed_folder("", seed).string()},
          {"seed", study.base.seed + seed},
          {"status", state.status},
          {"comparison", state.comparison},
          {"arms", arms}};
}

Json means_over(std::span<const SeedState> seeds, const ArmPlan& arm) {
  const auto has_the_arm = [&](const Standing& standing) {
    return standing.arms.contains(arm.name);
  };
  const std::size_t stage = leading_stage(seeds, has_the_arm);
  Json sums = Json::object();
  std::set<double> ratings;
  std::map<std::string, int> counts;  // a seed that an earlier c4lab trained has no rating
  for (const SeedState& seed : seeds) {
    const Json measures = has_the_arm(seed.stages[stage])
                              ? measures_of(seed.stages[stage].arms.at(arm.name), arm.config)
                              : Json::object();
    for (const auto& [key, value] : measures.items()) {
      sums[key] = sums.value(key, 0.0) + value.get<double>();
      ++counts[key];
    }
    if (measures.contains("rating")) {
      ratings.insert(measures.value("rating", 0.0));
    }
  }
  Json means{{"seeds", counts["games"]}, {"share", stage_ends(arm.config)[stage]}};
  for (const auto& [key, sum] : sums.items()) {
    means[key] = sum.get<double>() / counts[key];
  }
  if (!ratings.empty()) {
    means.update({{"lowest_rating", *ratings.begin()}, {"highest_rating", *ratings.rbegin()}});
  }
  return means;
}

std::vector<std::string> caveats_at(const Plan& study, std::span<const SeedState> seeds,
                                    std::size_t stage, const std::set<std::string>& arms) {
  std::vector<SeedResult> results(seeds.size());
  for (std::size_t seed = 0; seed < seeds.size(); ++seed) {
    for (const auto& [name, arm] : seeds[seed].stages[stage].arms) {
      if (arms.contains(name)) {
        results[seed][name] = result_of(arm);
      }
    }
  }
  return caveats(study.arms, results);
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
  for (const auto& [stage, arms] : arms_by_stage) {
    for (const std::string& caveat : caveats_at(study, seeds, stage, arms)) {
      if (std::ranges::count(all, caveat) == 0) {
        all.push_back(ends[stage] < 1
                          ? fmt::format("At {} of the budget: {}", share_text(ends[stage]), caveat)
                          : caveat);
      }
    }
  }
  return all;
}

/// An arm's warnings are much the same in each seed, so only the first seed's with any are given.
void add_warnings(Json& summary, const Plan& study, std::span<const SeedState> seeds) {
  std::map<std::string, std::size_t> first_seed;
  for (std::size_t seed = 0; seed < seeds.size(); ++seed) {
    const std::filesystem::path place = seed_folder("", static_cast<int>(seed));
    for (const auto& [arm, text, is_failure] : seeds[seed].warnings) {
      if (arm.empty() || is_failure || first_seed.emplace(arm, seed).first->second == seed) {
        summary["warnings"].push_back(text);
      }
    }
    for (const auto& [name, config] : study.arms) {
      const Budget budget = config.own_budget();
      const double share = seeds[seed].arms.contains(name)
                               ? budget.share_used(from_record<Spent>(seeds[seed].arms[name]))
                               : 0;
      if (share > 1.25) {
        summary["warnings"].push_back(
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
      if (seed.arms.contains(name)) {
        used += std::min(config.budget_times,
                         config.budget.share_used(from_record<Spent>(seed.arms[name])));
      }
    }
  }
  return used / whole;
}

}  // namespace

Json study_summary(const Plan& study, const std::filesystem::path& folder) {
  std::vector<SeedState> seeds(study.base.seeds);
  Json records;
  for (int seed = 0; seed < study.base.seeds; ++seed) {
    seeds[seed] = read_seed(study, folder, seed);
    records.push_back(seed_record(study, seed, seeds[seed]));
  }
  const bool is_finished = std::ranges::all_of(
      records, [](const Json& seed) { return has_status(seed, RunStatus::finished); });
  const std::vector<std::string> found = caveats_over(study, seeds);
  Json summary = joined(summary_heading(study.base, study.kind,
                                        is_finished ? RunStatus::finished : RunStatus::running),
                        {{"share_used", is_finished ? 1 : share_of_all_budgets(study, seeds)},
                         {"caveats", found},
                         {"verdict", inconclusive},
                         {"verdict_text", ""},
                         {"findings", Json::array()},
                         {"warnings", found}});
  add_warnings(summary, study, seeds);
  const std::string strongest = add_comparisons(summary, study, compared_arms(study.arms), seeds);
  summary["verdict"] = strongest;
  const std::string sentence = word_the_verdict(summary, study);
  summary["verdict_text"] = sentence;
  // Apart, so that naming a player cannot widen the arms' intervals and change the verdict.
  add_comparisons(summary, study, outside_pairs(study), seeds);
  for (const ArmPlan& arm : study.arms) {
    summary["means"][arm.name] = means_over(seeds, arm);
    if (seeds[0].arms.contains(arm.name)) {
      const std::filesystem::path model = seed_folder("", 0) / arm.name / model_file_name;
      summary["arms"][arm.name] = joined(seeds[0].arms[arm.name], {{"model", model.string()}});
    }
  }
  summary["running_jobs"] = Json::array();
  for (const SeedState& seed : seeds) {
    std::ranges::copy(seed.running_jobs, std::back_inserter(summary["running_jobs"]));
  }
  summary["seeds"] = std::move(records);
  return summary;
}

}  // namespace c4
