#pragma once

#include <array>

#include "engine/random.hpp"

/// A number for each column, and ways to pick among some of them. `moves` has a cell in each column
/// that counts, and is not empty. A pick is one of them whatever the numbers are, NaN included.
namespace c4 {

using ColumnScores = std::array<float, column_count>;

template <class Visit>
constexpr void for_each_column(Bitboard moves, Visit visit) {
  for (; moves != 0; moves &= moves - 1) {
    visit(first_column(moves));
  }
}

/// The column may be one past the last.
constexpr bool has_column(Bitboard moves, Column column) {
  return column < column_count && (moves & column_cells(column)) != 0;
}

/// The leftmost of equals.
constexpr Column highest_column(const ColumnScores& scores, Bitboard moves) {
  Column best = first_column(moves);
  for_each_column(moves,
                  [&](Column column) { best = scores[column] > scores[best] ? column : best; });
  return best;
}

/// The shares sum to 1 over the moves, and are zero for the other columns.
constexpr Column sampled_column(const ColumnScores& shares, Bitboard moves, Rng& rng) {
  double draw = rng.uniform();
  Column passed = 0;  // counted, since a branch on chance is mispredicted
  for (const float share : shares) {
    draw -= share;
    passed += draw >= 0 ? 1 : 0;
  }
  return has_column(moves, passed) ? passed : highest_column(shares, moves);
}

}  // namespace c4
