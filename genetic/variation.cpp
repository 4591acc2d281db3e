#include "genetic/variation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace c4 {
namespace {

/// Box and Muller's method.
double standard_normal(Rng& rng) {
  const double radius = std::sqrt(-2 * std::log(1 - rng.uniform()));
  return radius * std::cos(2 * std::numbers::pi * rng.uniform());
}

/// The index runs through the tensors in the order of their names.
float& weight_at(Tensors& weights, std::size_t index) {
  auto tensor = weights.begin();
  for (; index >= tensor->second.values.size(); ++tensor) {
    index -= tensor->second.values.size();
  }
  return tensor->second.values[index];
}

}  // namespace

void cross(Tensors& weights, const Tensors& mate, CrossoverKind kind, Rng rng) {
  for (auto& [name, tensor] : weights) {
    std::vector<float>& own = tensor.values;
    const std::vector<float>& other = mate.at(name).values;
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (kind == CrossoverKind::average) {
        own[i] = (own[i] + other[i]) / 2;
      } else {
        own[i] = rng.below(2) == 0 ? other[i] : own[i];
      }
    }
  }
}

void mutate(Tensors& weights, const MutationSettings& settings, Rng rng) {
  const std::size_t total = weight_count(weights);
  const double wanted = settings.rate * static_cast<double>(total);
  const auto count = std::min(total, static_cast<std::size_t>(wanted + rng.uniform()));
  std::vector<bool> picked(total);
  // Floyd's method: a uniform sample without repeats, in one draw for each pick.
  for (std::size_t last = total - count; last < total; ++last) {
    const std::size_t drawn = rng.below(last + 1);
    const std::size_t index = picked[drawn] ? last : drawn;
    picked[index] = true;
    if (settings.kind == MutationKind::scale) {
      weight_at(weights, index) *= static_cast<float>(rng.uniform(settings.low, settings.high));
    } else {
      weight_at(weights, index) += static_cast<float>(settings.sigma * standard_normal(rng));
    }
  }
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
