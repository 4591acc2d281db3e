#pragma once

#include <cstdint>
#include <string>

#include "engine/geometry.hpp"

namespace c4 {

/// In place of a move, from a player that gave no legal one. It loses the game.
inline constexpr Column forfeit = -1;

/// How often an outside player has forfeited, and why.
struct Faults {
  std::uint64_t hangs = 0;
  std::uint64_t crashes = 0;
  std::uint64_t illegal_moves = 0;
  std::string example;  ///< the first, as in "it played the full column 4 in position 444444"

  [[nodiscard]] std::uint64_t total() const { return hangs + crashes + illegal_moves; }
};

}  // namespace c4
