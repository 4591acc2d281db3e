#pragma once

#include <array>
#include <cmath>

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

/// The leftmost of equals.
constexpr Column highest_column(const ColumnScores& scores, Bitboard moves) {
  Column best = first_column(moves);
  for_each_column(moves,
                  [&](Column column) { best = scores[column] > scores[best] ? column : best; });
  return best;
}

/// Zero for the other columns.
inline ColumnScores softmax(const ColumnScores& scores, Bitboard moves) {
  const float top = scores[highest_column(scores, moves)];
  ColumnScores shares{};
  float sum = 0;
  for_each_column(moves,
                  [&](Column column) { sum += shares[column] = std::exp(scores[column] - top); });
  for (float& share : shares) {
    share /= sum;
  }
  return shares;
}

/// The shares sum to 1 over the moves.
constexpr Column sampled_column(const ColumnScores& shares, Bitboard moves, Rng& rng) {
  double draw = rng.uniform();
  for (Bitboard rest = moves; rest != 0; rest &= rest - 1) {
    draw -= shares[first_column(rest)];
    if (draw < 0) {
      return first_column(rest);
    }
  }
  return highest_column(shares, moves);
}

}  // namespace c4
