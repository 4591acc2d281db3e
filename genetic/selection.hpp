#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/random.hpp"
#include "genetic/settings.hpp"

namespace c4 {

/// Members by games won, best first, with ties in random order.
std::vector<int> rank_by_wins(std::span<const std::uint64_t> wins, Rng rng);

struct Ranking {
  std::vector<int> members;  ///< best first
  int diverged = 0;          ///< the last so many
};

/// A child of `parent` takes the place of `removed`. In a crossover, `mate` is its other parent.
struct Replacement {
  int parent = 0;
  int mate = 0;
  int removed = 0;
};

/// Replaces `cull` members, or more if more have diverged. Those are always removed, and are never
/// parents.
///
/// Under `best` the last go, and the survivors are parents in turn. Otherwise each member that goes
/// lost a tournament among those outside the elite, and each parent won one among all. `random` is
/// tournaments of one.
std::vector<Replacement> plan_cull(const Ranking& ranking, int cull,
                                   const SelectionSettings& settings, Rng rng);

}  // namespace c4
