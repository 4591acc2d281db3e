#pragma once

#include <optional>

#include "engine/game.hpp"

namespace c4 {

/// One order of moves that leads to these discs of the first and the second player, if any does.
std::optional<Game> game_leading_to(Bitboard firsts, Bitboard seconds);

/// A game that leads to the board. Every Board has come from one.
inline Game game_behind(const Board& board) {
  return game_leading_to(board.firsts(), board.taken() ^ board.firsts()).value();
}

}  // namespace c4
