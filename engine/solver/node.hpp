#pragma once

#include "engine/board.hpp"
#include "engine/lines.hpp"
#include "engine/solver/score.hpp"

namespace c4::solver {

/// The top row and every second one below it. When a board fills up in pairs of moves, these rows
/// fall to the side that answers, and the others to the side that leads.
inline constexpr Bitboard answering_rows = bottom_row * (0b1'0101'0101 >> (9 - row_count));
inline constexpr Bitboard leading_rows = all_cells ^ answering_rows;

/// A position in the search, with its threats. The side to move has no win at hand.
struct Node {
  Bitboard mine;
  Bitboard theirs;
  Bitboard my_threats;
  Bitboard their_threats;

  static Node of(const Board& board) {
    return {board.mine(), board.theirs(), board.my_threats(), board.their_threats()};
  }

  [[nodiscard]] Bitboard taken() const { return mine | theirs; }
  [[nodiscard]] Bitboard empty() const { return all_cells ^ taken(); }
  [[nodiscard]] Bitboard playable() const { return (taken() + bottom_row) & all_cells; }
  [[nodiscard]] int ply() const { return std::popcount(taken()); }
  /// Whether an even number of cells is left, so that the opponent could answer every move.
  [[nodiscard]] bool leads() const { return (cell_count - ply()) % 2 == 0; }

  [[nodiscard]] Bitboard safe_moves() const { return safe_among(playable(), their_threats); }

  [[nodiscard]] Node after(Bitboard move) const {
    return {theirs, mine | move, their_threats & ~move, threats_of(mine | move, empty() ^ move)};
  }
};

}  // namespace c4::solver
