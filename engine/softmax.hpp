#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <numbers>

#include "engine/column_scores.hpp"

/// The softmax over columns, with all of them in one vector. It is taken once for each move of
/// training, where seven calls of std::exp would cost as much as a layer.
namespace c4 {

static_assert(column_count == 7, "the lanes below are written out");

/// A lane for each column, and a spare one.
using ColumnLanes [[gnu::vector_size(8 * sizeof(float))]] = float;
using ColumnBits [[gnu::vector_size(8 * sizeof(float))]] = std::uint32_t;

inline ColumnLanes lanes_of(const ColumnScores& s) {
  return ColumnLanes{s[0], s[1], s[2], s[3], s[4], s[5], s[6], 0};
}

inline ColumnScores scores_of(ColumnLanes lanes) {
  return {lanes[0], lanes[1], lanes[2], lanes[3], lanes[4], lanes[5], lanes[6]};
}

template <class Combine>
float across_lanes(ColumnLanes x, Combine combine) {
  x = combine(x, __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3));
  x = combine(x, __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5));
  return combine(x, __builtin_shufflevector(x, x, 1, 0, 3, 2, 5, 4, 7, 6))[0];
}

inline float total(ColumnLanes x) {
  return across_lanes(x, [](ColumnLanes a, ColumnLanes b) { return a + b; });
}

/// For x of at most 88, as 2^n times a Taylor series in the rest. What would be denormal is 0.
template <class Floats>
Floats exponential(Floats x) {
  using Bits = decltype(x < Floats{});
  constexpr float rounder = 0x1.8p23F;        // adding it leaves a whole number in the lowest bits
  constexpr float coarse_ln2 = 355.0F / 512;  // short, so that its multiples are exact
  constexpr auto rest_of_ln2 = static_cast<float>(std::numbers::ln2 - coarse_ln2);
  const Floats rounded = (x * std::numbers::log2e_v<float>)+rounder;
  const Floats n = rounded - rounder;
  const Floats rest = x - (n * coarse_ln2) - (n * rest_of_ln2);
  Floats series = (rest * (1.0F / 720)) + (1.0F / 120);
  for (const float coefficient : {1.0F / 24, 1.0F / 6, 1.0F / 2, 1.0F, 1.0F}) {
    series = (series * rest) + coefficient;
  }
  const auto power = std::bit_cast<Floats>((std::bit_cast<Bits>(rounded) + 127) << 23);
  return x < -87 ? Floats{} : series * power;
}

struct Softmax {
  ColumnLanes shares;  ///< zero for the other columns
  float top;           ///< the highest score
  float sum;           ///< of exp(score - top)

  /// Over the columns of these cells, of which there must be at least one.
  Softmax(const ColumnScores& scores, Bitboard moves) {
    const auto left = static_cast<std::uint32_t>(moves);
    const auto right = static_cast<std::uint32_t>(moves >> (4 * column_stride));
    constexpr auto cells = [](Column c) { return static_cast<std::uint32_t>(column_cells(c)); };
    const ColumnBits counted =
        ColumnBits{left, left, left, left, right, right, right, right} &
        ColumnBits{cells(0), cells(1), cells(2), cells(3), cells(0), cells(1), cells(2), 0};
    const ColumnLanes masked =
        counted != 0 ? lanes_of(scores) : ColumnLanes{} - std::numeric_limits<float>::infinity();
    top = across_lanes(masked, [](ColumnLanes a, ColumnLanes b) { return a > b ? a : b; });
    shares = exponential(masked - top);
    sum = total(shares);
    shares /= sum;
  }
};

inline ColumnScores softmax(const ColumnScores& scores, Bitboard moves) {
  return scores_of(Softmax(scores, moves).shares);
}

using OneLane [[gnu::vector_size(sizeof(float))]] = float;
using EightLanes = ColumnLanes;

/// Draws a move from the softmax in each of several games at once, one in each lane.
template <class Floats>
class SoftmaxDraws {
 public:
  static constexpr int games = sizeof(Floats) / sizeof(float);

  void set(int game, const ColumnScores& scores, Bitboard moves, Rng& rng) {
    for (Column column = 0; column < column_count; ++column) {
      scores_[column][game] = scores[column];
    }
    // The top bit of each column shows whether it has a move.
    const Bitboard tops = (moves + all_cells) >> row_count;
    left_[game] = static_cast<std::uint32_t>(tops);
    right_[game] = static_cast<std::uint32_t>(tops >> (4 * column_stride));
    draws_[game] = static_cast<float>(rng.uniform());
  }

  void draw() {
    std::array<Floats, column_count> sums{};
    const Floats none = Floats{} - std::numeric_limits<float>::infinity();
    Floats top = none;
    for (Column column = 0; column < column_count; ++column) {
      const auto bits = std::bit_cast<Bits>(column < 4 ? left_ : right_);
      const Bits counted = bits & (1 << (column % 4 * column_stride));
      sums[column] = counted != 0 ? std::bit_cast<Floats>(scores_[column]) : none;
      top = sums[column] > top ? sums[column] : top;
    }
    Floats sum{};
    for (Floats& so_far : sums) {
      so_far = sum += exponential(so_far - top);
    }
    const Floats reach = sum * std::bit_cast<Floats>(draws_);
    Bits passed{};
    for (const Floats so_far : sums) {
      passed = so_far <= reach ? passed + 1 : passed;
    }
    passed_ = std::bit_cast<decltype(passed_)>(passed);
  }

  /// From the arguments of set(). It is one of the moves whatever the scores are, NaN included.
  [[nodiscard]] Column move(int game, const ColumnScores& scores, Bitboard moves) const {
    const auto drawn = static_cast<Column>(passed_[game]);
    return (moves & column_cells(drawn)) != 0 ? drawn : highest_column(scores, moves);
  }

 private:
  using Bits = decltype(Floats{} < 0);

  std::array<std::array<float, games>, column_count> scores_{};
  std::array<float, games> draws_{};
  std::array<std::uint32_t, games> left_{}, right_{}, passed_{};
};

}  // namespace c4
