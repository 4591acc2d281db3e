#include "lab/study/comparisons.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.hpp"
#include "lab/output/findings.hpp"
#include "lab/output/records.hpp"
#include "lab/study/stages.hpp"
#include "lab/study/verdict.hpp"

namespace c4 {
namespace {

Evidence evidence_at(std::span<const SeedState> seeds, const ArmPair& pair, std::size_t stage) {
  Evidence evidence{.pair = pair};
  for (const SeedState& seed : seeds) {
    if (seed.stages[stage].matches.contains(pair)) {
      evidence.matches.push_back(from_record<MatchResult>(seed.stages[stage].matches.at(pair)));
    }
  }
  return evidence;
}

Json judged(const Evidence& evidence, const Judgement& judgement, double share) {
  return joined(joined({{"share", share}, {"seeds", evidence.matches.size()}},
                       judgement.elo ? record(*judgement.elo) : Json::object()),
                {{"verdict", judgement.verdict}});
}

/// For each pair, its comparison at the end of each stage that has one.
std::vector<Json> curves_of(const Plan& study, std::span<const ArmPair> pairs,
                            std::span<const SeedState> seeds) {
  const std::vector<double> ends = stage_ends(study.base);
  std::vector<Json> curves(pairs.size(), Json::array());
  for (std::size_t stage = 0; stage < ends.size(); ++stage) {
    std::vector<Evidence> comparisons;
    std::ranges::transform(pairs, std::back_inserter(comparisons),
                           [&](const ArmPair& pair) { return evidence_at(seeds, pair, stage); });
    const std::vector<Judgement> judgements = judge(comparisons, study.base.seeds);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      if (judgements[i].elo) {
        curves[i].push_back(judged(comparisons[i], judgements[i], ends[stage]));
      }
    }
  }
  return curves;
}

Json results_by_seed(const Plan& study, std::span<const SeedState> seeds, const ArmPair& pair,
                     std::size_t stage) {
  Json results = Json::array();
  for (std::size_t seed = 0; seed < seeds.size(); ++seed) {
    if (const auto& matches = seeds[seed].stages[stage].matches; matches.contains(pair)) {
      const MatchResult result = from_record<MatchResult>(matches.at(pair));
      results.push_back(joined(joined({{"seed", study.base.seed + seed}}, record(result.all)),
                               {{"elo", result.elo.estimate}}));
    }
  }
  return results;
}

/// For a study of two arms, which also has the key `over_seeds`.
std::string word_the_comparison(Json& summary) {
  Json comparison = summary["comparisons"][0];
  const std::string a = comparison["a"];
  const std::string b = comparison["b"];
  const std::string seeds = counted(comparison["seeds"], "seed") + at_share(comparison["share"]);
  comparison.erase("by_seed");
  comparison.erase("curve");
  summary["over_seeds"] = comparison;
  const Elo elo = from_record<Elo>(comparison);
  return verdict_sentence(
      elo, a, b, seeds,
      fmt::format(", by {:.0f} Elo on average over {}", std::abs(elo.estimate), seeds));
}

std::string word_the_comparisons(const Json& summary, const Plan& study) {
  const Json& all = summary["comparisons"];
  const auto decided = std::ranges::count_if(
      all, [](const Json& comparison) { return comparison["verdict"] != inconclusive; });
  int seeds = study.base.seeds;
  double earliest = 1;
  double latest = 0;
  for (const Json& comparison : all) {
    seeds = std::min(seeds, comparison.value("seeds", 0));
    earliest = std::min(earliest, comparison.value("share", 1.0));
    latest = std::max(latest, comparison.value("share", 1.0));
  }
  const std::string count = fmt::format(
      "{} of {} found a winner, over {}{}{}{}", decided, counted(all.size(), "comparison"),
      seeds < study.base.seeds ? fmt::format("at least {} of ", seeds) : "",
      counted(study.base.seeds, "seed"), at_share(earliest), latest > earliest ? " or later" : "");
  return summary["verdict"] == inconclusive
             ? count + ". Whether one arm beats all the others is inconclusive."
             : fmt::format("{} is the strongest of {} arms: {}.", summary.value("verdict", ""),
                           study.arms.size(), count);
}

}  // namespace

std::size_t leading_stage(std::span<const SeedState> seeds,
                          const std::function<bool(const Standing&)>& is_there) {
  std::vector<std::size_t> counts(seeds.front().stages.size());
  std::size_t fullest = 0;
  for (std::size_t stage = 0; stage < counts.size(); ++stage) {
    counts[stage] = std::ranges::count_if(
        seeds, [&](const SeedState& seed) { return is_there(seed.stages[stage]); });
    fullest = counts[stage] >= counts[fullest] ? stage : fullest;
  }
  return counts.back() >= 2 && 2 * counts.back() >= counts[fullest] ? counts.size() - 1 : fullest;
}

std::size_t leading_stage(std::span<const SeedState> seeds, const ArmPair& pair) {
  return leading_stage(seeds,
                       [&](const Standing& standing) { return standing.matches.contains(pair); });
}

std::string add_comparisons(Json& summary, const Plan& study, std::span<const ArmPair> pairs,
                            std::span<const SeedState> seeds) {
  std::vector<Evidence> comparisons;
  std::ranges::transform(pairs, std::back_inserter(comparisons), [&](const ArmPair& pair) {
    return evidence_at(seeds, pair, leading_stage(seeds, pair));
  });
  const std::vector<Judgement> judgements = judge(comparisons, study.base.seeds);
  const std::vector<Json> curves = curves_of(study, pairs, seeds);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto& [pair, matches] = comparisons[i];
    const std::size_t stage = leading_stage(seeds, pair);
    const double share = stage_ends(study.base)[stage];
    if (const std::optional<Elo>& elo = judgements[i].elo) {
      summary["findings"].push_back(fmt::format("{} against {} over {}{}: {}", pair.a, pair.b,
                                                counted(matches.size(), "seed"), at_share(share),
                                                describe(*elo)));
    }
    summary["comparisons"].push_back(
        joined(joined({{"a", pair.a}, {"b", pair.b}}, judged(comparisons[i], judgements[i], share)),
               {{"by_seed", results_by_seed(study, seeds, pair, stage)}, {"curve", curves[i]}}));
  }
  return strongest_arm(study.arms, comparisons, judgements);
}

std::string word_the_verdict(Json& summary, const Plan& study) {
  if (std::ranges::none_of(summary["comparisons"],
                           [](const Json& comparison) { return comparison.contains("elo"); })) {
    return fmt::format("inconclusive: the first comparison comes when {} used {} of the budget.",
                       study.base.seeds > 1 ? "two seeds have" : "the arms have",
                       share_text(stage_ends(study.base).front()));
  }
  return study.arms.size() == 2 ? word_the_comparison(summary)
                                : word_the_comparisons(summary, study);
}

}  // namespace c4
