#pragma once

#include <memory>
#include <vector>

#include "base/workers.hpp"
#include "train/populations/population.hpp"

namespace c4 {

/// The ranks that play an arm's series.
struct RankShare {
  bool includes_own = true;
  std::vector<int> helpers;
};

/// Gives each rank a run of neighbouring series from each round. A member stays where it last
/// played, and moves through `own` only when needed elsewhere. Under the circle method it plays in
/// a neighbouring series next, so few move. Each helper must be in serve_population().
std::unique_ptr<Population> spread_population(std::unique_ptr<Population> own, RankShare share);

/// Does what the leader's spread population asks, until that is destroyed.
void serve_population(Population& population, const Workers& workers, int leader);

}  // namespace c4
