#pragma once

#include <algorithm>

#include "engine/geometry.hpp"

/// A score is for the side to move under perfect play: 0 is a draw, a win is 1 more than the moves
/// that the winner had left on the board, and a loss is minus that.
namespace c4::solver {

/// The score of a win by the disc that brings the board to `discs`.
constexpr int win_with(int discs) { return (cell_count + 2 - discs) / 2; }

inline constexpr int best_score = win_with(1);

/// What is known of a score.
struct Range {
  int low = -best_score;
  int high = best_score;

  static constexpr Range exactly(int score) { return {.low = score, .high = score}; }

  /// Whether it answers "is the score at least `target`?".
  [[nodiscard]] constexpr bool decides(int target) const { return low >= target || high < target; }
  [[nodiscard]] constexpr Range negated() const { return {.low = -high, .high = -low}; }
  [[nodiscard]] constexpr Range within(Range other) const {
    return {.low = std::max(low, other.low), .high = std::min(high, other.high)};
  }
};

}  // namespace c4::solver
