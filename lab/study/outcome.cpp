#include "lab/study/outcome.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/study/seed.hpp"
#include "lab/study/verdict.hpp"
#include "lab/summary.hpp"

namespace c4 {
namespace {

/// What a finished arm spent, and how its final model plays.
Json measures_of(const Json& arm, const Config& config) {
  Json measures = joined(record(spent_from(arm)), {{"generations", arm.value("generations", 0)}});
  const Json& diagnosis = arm.at("diagnosis");
  for (const char* key : {"beats_random", "takes", "blocks", "top_column_share"}) {
    measures[key] = diagnosis.at(key);
  }
  measures["mistakes"] = diagnosis.at("grade").at("of_all").at("rate");
  measures["collapsed"] = diagnosis.at("collapsed") == true ? 1 : 0;
  measures["looks_ahead"] = config.learner.looks_ahead() ? 1 : 0;
  if (diagnosis.contains("rating")) {
    measures["rating"] = diagnosis["rating"];
  }
  return measures;
}

Json seed_record(const Plan& study, int seed, const SeedState& state) {
  Json arms = Json::object();
  for (const ArmPlan& arm : study.arms) {
    if (state.has_finished(arm.name)) {
      arms[arm.name] = measures_of(state.arms[arm.name], arm.config);
    }
  }
  return {{"folder", seed_folder("", seed).string()},
          {"seed", study.base.seed + seed},
          {"status", state.status},
          {"comparison", state.comparison},
          {"arms", arms}};
}

Json means_over(const Json& seeds, const std::string& arm) {
  Json sums = Json::object();
  std::map<std::string, int> counts;  // a seed that an earlier c4lab trained has no rating
  for (const Json& seed : seeds) {
    const Json measures = seed["arms"].value(arm, Json::object());
    for (const auto& [key, value] : measures.items()) {
      sums[key] = sums.value(key, 0.0) + value.get<double>();
      ++counts[key];
    }
  }
  Json means{{"seeds", counts["games"]}};
  for (const auto& [key, sum] : sums.items()) {
    means[key] = sum.get<double>() / counts[key];
  }
  return means;
}

std::vector<std::string> caveats_over(const Plan& study, std::span<const SeedState> seeds) {
  std::vector<SeedResult> results(seeds.size());
  for (std::size_t seed = 0; seed < seeds.size(); ++seed) {
    for (const ArmPlan& arm : study.arms) {
      if (seeds[seed].has_finished(arm.name)) {
        results[seed][arm.name] = result_of(seeds[seed].arms[arm.name]);
      }
    }
  }
  return caveats(study.arms, results);
}

/// The pairs' intervals hold together. Returns the strongest arm among them.
std::string add_comparisons(Json& summary, const Plan& study, std::span<const ArmPair> pairs,
                            std::span<const SeedState> seeds) {
  std::vector<Evidence> comparisons;
  std::vector<Json> by_seed;
  for (const ArmPair& pair : pairs) {
    comparisons.push_back({.pair = pair});
    by_seed.push_back(Json::array());
    for (std::size_t seed = 0; seed < seeds.size(); ++seed) {
      if (const Json* match = find_match(seeds[seed].matches, pair)) {
        const MatchResult& result = comparisons.back().matches.emplace_back(match_from(*match));
        by_seed.back().push_back(
            joined(joined({{"seed", study.base.seed + seed}}, record(result.all)),
                   {{"elo", result.elo.estimate}}));
      }
    }
  }
  const std::vector<Judgement> judgements = judge(comparisons, study.base.seeds);
  for (std::size_t i = 0; i < comparisons.size(); ++i) {
    const auto& [pair, matches] = comparisons[i];
    const auto& [elo, verdict] = judgements[i];
    if (elo) {
      summary["findings"].push_back(fmt::format("{} against {} over {}: {}", pair.a, pair.b,
                                                counted(matches.size(), "seed"), describe(*elo)));
    }
    summary["comparisons"].push_back(
        joined(joined({{"a", pair.a}, {"b", pair.b}, {"seeds", matches.size()}},
                      elo ? record(*elo) : Json::object()),
               {{"verdict", verdict}, {"by_seed", by_seed[i]}}));
  }
  return strongest_arm(study.arms, comparisons, judgements);
}

/// For a study of two arms, which also has the key `over_seeds`.
std::string word_the_comparison(Json& summary, const Plan& study) {
  Json comparison = summary["comparisons"][0];
  const std::string a = comparison["a"];
  const std::string b = comparison["b"];
  const std::string seeds = counted(comparison["seeds"], "seed");
  if (!comparison.contains("elo")) {
    return fmt::format("inconclusive: {} of {} finished.", seeds, study.base.seeds);
  }
  comparison.erase("by_seed");
  summary["over_seeds"] = comparison;
  const Elo elo = elo_from(comparison);
  return verdict_sentence(
      elo, a, b, seeds,
      fmt::format(", by {:.0f} Elo on average over {}", std::abs(elo.estimate), seeds));
}

std::string word_the_comparisons(const Json& summary, const Plan& study) {
  const Json& all = summary["comparisons"];
  const auto decided = std::ranges::count_if(
      all, [](const Json& comparison) { return comparison["verdict"] != inconclusive; });
  int seeds = study.base.seeds;
  for (const Json& comparison : all) {
    seeds = std::min(seeds, comparison.value("seeds", 0));
  }
  const std::string count =
      fmt::format("{} of {} found a winner, over {}{}", decided, counted(all.size(), "comparison"),
                  seeds < study.base.seeds ? fmt::format("at least {} of ", seeds) : "",
                  counted(study.base.seeds, "seed"));
  return summary["verdict"] == inconclusive
             ? count + ". Whether one arm beats all the others is inconclusive."
             : fmt::format("{} is the strongest of {} arms: {}.", summary.value("verdict", ""),
                           study.arms.size(), count);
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
      const Budget budget = config.budget.times(config.budget_times);
      const double share = seeds[seed].arms.contains(name)
                               ? budget.share_used(spent_from(seeds[seed].arms[name]))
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
        used +=
            std::min(config.budget_times, config.budget.share_used(spent_from(seed.arms[name])));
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
  const std::string sentence = study.arms.size() == 2 ? word_the_comparison(summary, study)
                                                      : word_the_comparisons(summary, study);
  summary["verdict_text"] = sentence;
  // Apart, so that naming a player cannot widen the arms' intervals and change the verdict.
  add_comparisons(summary, study, outside_pairs(study), seeds);
  for (const ArmPlan& arm : study.arms) {
    summary["means"][arm.name] = means_over(records, arm.name);
    if (seeds[0].arms.contains(arm.name)) {
      const std::filesystem::path model = seed_folder("", 0) / arm.name / model_file_name;
      summary["arms"][arm.name] = joined(seeds[0].arms[arm.name], {{"model", model.string()}});
    }
  }
  summary["seeds"] = std::move(records);
  return summary;
}

}  // namespace c4
