#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <numbers>

#include "engine/column_scores.hpp"
#include "engine/vectors.hpp"

/// The softmax over columns, with all of them in one vector. It is taken once for each move of
/// training, where a call of std::exp for each column would cost as much as a layer.
namespace c4 {

using OneLane [[gnu::vector_size(sizeof(float))]] = float;
using EightLanes [[gnu::vector_size(8 * sizeof(float))]] = float;

/// A lane for each column, and some to spare.
inline constexpr int column_lanes = column_count <= 8 ? 8 : 16;
using ColumnLanes [[gnu::vector_size(column_lanes * sizeof(float))]] = float;
using ColumnBits [[gnu::vector_size(sizeof(ColumnLanes))]] = std::uint32_t;

inline ColumnLanes lanes_of(const ColumnScores& scores) {
  return by_lane<ColumnLanes, column_count>([&](Column column) { return scores[column]; });
}

inline ColumnScores scores_of(ColumnLanes lanes) {
  return by_lane<ColumnScores, column_count>([&](Column column) { return lanes[column]; });
}

template <int Distance = column_lanes / 2, class Combine>
float across_lanes(ColumnLanes x, Combine combine) {
  x = combine(x, by_lane<ColumnLanes, column_lanes>([&](int lane) { return x[lane ^ Distance]; }));
  if constexpr (Distance == 1) {
    return x[0];
  } else {
    return across_lanes<Distance / 2>(x, combine);
  }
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
    const auto counted =
        by_lane<ColumnBits, column_lanes>([=](Column c) { return word_of(moves, c); }) &
        by_lane<ColumnBits, column_count>([](Column c) { return word_of(column_cells(c), c); });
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

/// Draws a move from the softmax in each of several games at once, one in each lane.
template <class Floats>
class SoftmaxDraws {
 public:
  static constexpr int games = sizeof(Floats) / sizeof(float);

  void set(int game, const ColumnScores& scores, Bitboard moves, Rng& rng) {
    for (Column column = 0; column < column_count; ++column) {
      scores_[column][game] = scores[column];
    }
    for (Column first = 0; first < column_count; first += columns_in_a_word) {
      moves_[first / columns_in_a_word][game] = word_of(moves, first);
    }
    draws_[game] = static_cast<float>(rng.uniform());
  }

  void draw() {
    std::array<Floats, column_count> sums{};
    const Floats none = Floats{} - std::numeric_limits<float>::infinity();
    Floats top = none;
    for (Column column = 0; column < column_count; ++column) {
      const Bits counted = std::bit_cast<Bits>(moves_[column / columns_in_a_word]) &
                           static_cast<int>(word_of(column_cells(column), column));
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
    return has_column(moves, drawn) ? drawn : highest_column(scores, moves);
  }

 private:
  using Bits = decltype(Floats{} < 0);

  std::array<std::array<float, games>, column_count> scores_{};
  std::array<float, games> draws_{};
  std::array<std::array<std::uint32_t, games>, 1 + ((column_count - 1) / columns_in_a_word)>
      moves_{};
  std::array<std::uint32_t, games> passed_{};
};

}  // namespace c4
