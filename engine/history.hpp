#pragma once

#include <optional>

#include "engine/game.hpp"

namespace c4 {

/// One order of moves that leads to these discs of the first and the second player, if any does.
std::optional<Game> game_leading_to(Bitboard firsts, Bitboard seconds);

}  // namespace c4
