#include "lab/study/verdict.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "lab/output/findings.hpp"

namespace c4 {

std::vector<Judgement> judge(std::span<const Evidence> comparisons, int seeds) {
  const double miss = usual_miss / static_cast<double>(comparisons.size());
  std::vector<Judgement> judgements;
  for (const auto& [pair, matches] : comparisons) {
    std::optional<Elo> elo;
    if (matches.size() > 1) {
      std::vector<Elo> runs;
      std::ranges::transform(matches, std::back_inserter(runs), &MatchResult::elo);
      elo = mean_over_runs(runs, miss);
    } else if (seeds == 1 && !matches.empty()) {
      elo = estimate_elo(matches[0].pairs, matches[0].distinct_pairs, miss);
    }
    judgements.push_back({.elo = elo, .verdict = verdict(elo.value_or(Elo{}), pair.a, pair.b)});
  }
  return judgements;
}

std::string strongest_arm(std::span<const ArmPlan> arms, std::span<const Evidence> comparisons,
                          std::span<const Judgement> judgements) {
  std::map<std::string, std::vector<std::string>> beaten_by;
  std::set<std::string> losers;
  for (std::size_t i = 0; i < comparisons.size(); ++i) {
    const auto& [a, b] = comparisons[i].pair;
    if (const std::string& winner = judgements[i].verdict; winner != inconclusive) {
      beaten_by[winner].push_back(*losers.insert(winner == a ? b : a).first);
    }
  }
  const auto unbeaten =
      std::ranges::find_if(arms, [&](const ArmPlan& arm) { return !losers.contains(arm.name); });
  if (unbeaten == arms.end()) {
    return inconclusive;
  }
  std::vector reached{unbeaten->name};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const std::string& loser : beaten_by[reached[i]]) {
      if (std::ranges::count(reached, loser) == 0) {
        reached.push_back(loser);
      }
    }
  }
  return reached.size() == arms.size() ? unbeaten->name : inconclusive;
}

}  // namespace c4
