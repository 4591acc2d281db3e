#include "lab/experiment/verdict.hpp"

namespace c4 {
namespace {

/// The arms that each has beaten in a comparison.
using Victories = std::map<std::string, std::set<std::string>>;

void add_those_below(std::set<std::string>& below, const std::string& arm, Victories& victories) {
  for (const std::string& loser : victories[arm]) {
    if (below.insert(loser).second) {
      add_those_below(below, loser, victories);
    }
  }
}

}  // namespace

std::string verdict(const Elo& elo, std::string_view a, std::string_view b) {
  if (!elo.is_conclusive()) {
    return inconclusive;
  }
  return std::string(elo.estimate > 0 ? a : b);
}

Judgement judge(const ArmPair& pair, std::span<const MatchResult> matches, int seeds,
                std::size_t comparisons) {
  const double miss = usual_miss / static_cast<double>(comparisons);
  std::optional<Elo> elo;
  if (matches.size() > 1) {
    const std::vector<Elo> runs = mapped(matches, &MatchResult::elo);
    elo = mean_over_runs(runs, miss);
  } else if (seeds == 1 && !matches.empty()) {
    elo = estimate_elo(matches[0].pairs, matches[0].distinct_pairs, miss);
  }
  return {.pair = pair, .elo = elo, .verdict = verdict(elo.value_or(Elo{}), pair.a, pair.b)};
}

std::string strongest_arm(std::span<const ArmPlan> arms, std::span<const Judgement> judgements) {
  Victories victories;
  for (const auto& [pair, elo, winner] : judgements) {
    if (winner != inconclusive) {
      victories[winner].insert(winner == pair.a ? pair.b : pair.a);
    }
  }
  for (const ArmPlan& arm : arms) {
    std::set<std::string> below;
    add_those_below(below, arm.name, victories);
    // An arm that is below itself has lost to one of those that it beat.
    if (below.size() + 1 == arms.size() && !below.contains(arm.name)) {
      return arm.name;
    }
  }
  return inconclusive;
}

}  // namespace c4
