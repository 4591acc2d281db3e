#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/game.hpp"
#include "engine/random.hpp"

namespace c4 {

inline constexpr int max_opening_plies = 30;

/// A random choice of `count` distinct positions in which the side to move has no win at hand.
/// They have `plies` discs, or else the fewest that give enough. With `plies` set, there may be
/// fewer than `count`.
std::vector<Game> choose_openings(std::size_t count, std::optional<int> plies, Rng rng);

}  // namespace c4
