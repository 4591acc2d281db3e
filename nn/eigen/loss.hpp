#pragma once

#include <cmath>
#include <limits>

#include <Eigen/Core>

#include "nn/trainable.hpp"

namespace c4::eigen {

using Scores = Eigen::Array<float, column_count, 1>;

struct Softmax {
  Scores probabilities;
  float log_sum = 0;
};

/// The softmax over the columns of these cells, of which there must be at least one.
inline Softmax softmax_over(const Scores& scores, Bitboard moves) {
  float top = -std::numeric_limits<float>::infinity();
  for (Bitboard rest = moves; rest != 0; rest &= rest - 1) {
    top = std::max(top, scores[first_column(rest)]);
  }
  Scores weights = Scores::Zero();
  for (Bitboard rest = moves; rest != 0; rest &= rest - 1) {
    weights[first_column(rest)] = std::exp(scores[first_column(rest)] - top);
  }
  const float sum = weights.sum();
  return {.probabilities = weights / sum, .log_sum = top + std::log(sum)};
}

struct PositionLoss {
  float loss = 0;
  Scores gradient = Scores::Zero();

  void operator+=(const PositionLoss& more) {
    loss += more.loss;
    gradient += more.gradient;
  }
};

/// Every case is plus or minus the log-probability of a set of moves. As a difference of two
/// log-sums it stays exact when a probability rounds to 0 or 1.
inline PositionLoss move_loss(Loss kind, const Board& board, Target target, const Scores& scores) {
  const Bitboard legal = board.playable();
  const Bitboard played = legal & column_cells(target.move);
  if (legal == played) {
    return {};
  }
  const bool use_others = !target.good && kind == Loss::complement;
  const float sign = !target.good && kind == Loss::ascent ? -1 : 1;
  const Softmax all = softmax_over(scores, legal);
  const Softmax set = softmax_over(scores, use_others ? legal ^ played : played);
  return {.loss = sign * (all.log_sum - set.log_sum),
          .gradient = sign * (all.probabilities - set.probabilities)};
}

inline PositionLoss policy_loss(const Board& board, const ColumnScores& policy,
                                const Scores& scores) {
  const Softmax all = softmax_over(scores, board.playable());
  const auto target = Scores::Map(policy.data());
  return {.loss = all.log_sum - (target * scores).sum(), .gradient = all.probabilities - target};
}

}  // namespace c4::eigen
