#pragma once

#include "genetic/settings.hpp"
#include "train/population.hpp"

/// How a child comes to differ from its parent.
namespace c4 {

/// Each weight becomes one parent's, or the mean of both.
void cross(Tensors& weights, const Tensors& mate, CrossoverKind kind, Rng rng);

/// Changes a share `rate` of the weights, each by its own draw. A share that is no whole number of
/// weights is rounded at random, so that it holds on average.
void mutate(Tensors& weights, const MutationSettings& settings, Rng rng);

/// Each stays within a hundredth and a hundred times the config's value.
Traits mutated(Traits traits, const MutationSettings& settings, Rng rng);

}  // namespace c4
