#include "lab/experiment/summary.hpp"

namespace c4 {
namespace {

void turn(Judged& judged) {
  std::swap(judged.pair.a, judged.pair.b);
  judged.elo = judged.elo ? std::optional(judged.elo->turned()) : std::nullopt;
}

}  // namespace

Comparison Comparison::turned() const {
  Comparison other = *this;
  turn(other);
  std::ranges::for_each(other.curve, turn);
  for (auto& [seed, tally, lead] : other.by_seed) {
    std::swap(tally.wins, tally.losses);
    lead = 0 - lead;
  }
  return other;
}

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

std::vector<Comparison> compare_over_seeds(const Plan& plan, std::span<const ArmPair> pairs,
                                           std::span<const SeedState> seeds) {
  const std::vector<double> ends = mapped(seeds.front().stages, &Standing::share);
  std::vector<Comparison> comparisons;
  for (const ArmPair& pair : pairs) {
    Comparison& comparison = comparisons.emplace_back();
    comparison.is_between_arms = plan.has_rival(pair.b);
    const std::size_t leading = leading_stage(seeds, pair);
    for (std::size_t stage = 0; stage < ends.size(); ++stage) {
      std::vector<MatchResult> results;
      for (const SeedState& seed : seeds) {
        if (const auto& matches = seed.stages[stage].matches; matches.contains(pair)) {
          const MatchResult& result = results.emplace_back(matches.at(pair).result);
          if (stage == leading) {
            comparison.by_seed.push_back({seed.seed, result.all, result.elo.estimate});
          }
        }
      }
      const Judged judged{judge(pair, results, plan.base.seeds, pairs.size()), ends[stage],
                          results.size()};
      if (judged.elo) {
        comparison.curve.push_back(judged);
      }
      if (stage == leading) {
        static_cast<Judged&>(comparison) = judged;
      }
    }
  }
  return comparisons;
}

}  // namespace c4
