#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "engine/board.hpp"

namespace c4 {

/// How much a player likes each move, on a scale of its own. Empty for a full column.
using MoveScores = std::array<std::optional<double>, column_count>;

/// Calls `score` with each legal column, centre first.
template <class Score>
MoveScores score_each_move(const Board& board, Score score) {
  MoveScores scores;
  for (const Column column : centre_first) {
    if (board.can_play(column)) {
      scores.at(column) = score(column);
    }
  }
  return scores;
}

/// A cell in each column that has the highest score.
inline Bitboard top_moves(const MoveScores& scores) {
  const std::optional<double> top = std::ranges::max(scores);
  Bitboard best = 0;
  for (Column column = 0; column < column_count; ++column) {
    best |= scores.at(column) == top ? cell_at(column, 0) : 0;
  }
  return best;
}

}  // namespace c4
