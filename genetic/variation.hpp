#pragma once

#include "genetic/settings.hpp"
#include "train/populations/population.hpp"

/// How a child comes to differ from its parent.
namespace c4 {

/// Each of so many weights becomes one parent's, or the mean of both.
std::vector<Heritage> draw_crossover(std::size_t weights, CrossoverKind kind, Rng rng);

/// Changes a share `rate` of so many weights, each by its own draw. A share that is no whole number
/// of weights is rounded at random, so that it holds on average.
std::vector<WeightChange> draw_mutation(std::size_t weights, const MutationSettings& settings,
                                        Rng rng);

/// Each stays within a hundredth and a hundred times the config's value.
Traits mutated(Traits traits, const MutationSettings& settings, Rng rng);

}  // namespace c4
