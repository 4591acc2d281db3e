#include <algorithm>
#include <cmath>

#include "engine/normal.hpp"
#include "genetic/operators.hpp"

namespace c4 {
std::vector<Heritage> draw_crossover(std::size_t weights, CrossoverKind kind, Rng rng) {
  std::vector<Heritage> crossover(weights, Heritage::mean);
  if (kind == CrossoverKind::uniform) {
    std::ranges::generate(crossover,
                          [&] { return rng.below(2) == 0 ? Heritage::mate : Heritage::parent; });
  }
  return crossover;
}

std::vector<WeightChange> draw_mutation(std::size_t weights, const MutationSettings& settings,
                                        Rng rng) {
  const double wanted = settings.rate * static_cast<double>(weights);
  const auto count = std::min(weights, static_cast<std::size_t>(wanted + rng.uniform()));
  std::vector<bool> picked(weights);
  std::vector<WeightChange> mutation;
  mutation.reserve(count);
  // Floyd's method: a uniform sample without repeats, in one draw for each pick.
  for (std::size_t last = weights - count; last < weights; ++last) {
    const std::size_t drawn = rng.below(last + 1);
    WeightChange change{.index = static_cast<std::int32_t>(picked[drawn] ? last : drawn)};
    picked[change.index] = true;
    if (settings.kind == MutationKind::scale) {
      change.factor = static_cast<float>(rng.uniform(settings.low, settings.high));
    } else {
      change.shift = static_cast<float>(settings.sigma * standard_normal(rng));
    }
    mutation.push_back(change);
  }
  return mutation;
}

Traits mutated(Traits traits, const MutationSettings& settings, Rng rng) {
  const auto nudge = [&](double& factor, double deviation) {
    factor = std::clamp(factor * std::exp(deviation * standard_normal(rng)), 0.01, 100.0);
  };
  nudge(traits.rate, settings.learning_rate);
  nudge(traits.momentum, settings.momentum);
  return traits;
}

}  // namespace c4
