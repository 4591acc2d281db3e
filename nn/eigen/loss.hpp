#pragma once

#include "engine/softmax.hpp"
#include "nn/trainable.hpp"

namespace c4::eigen {

struct PositionLoss {
  float loss = 0;
  ColumnLanes gradient{};

  void operator+=(const PositionLoss& more) {
    loss += more.loss;
    gradient += more.gradient;
  }
};

/// Every case is plus or minus the log-probability of a set of moves. As a difference of two
/// log-sums it stays exact when a probability rounds to 0 or 1.
inline PositionLoss move_loss(Loss kind, const Board& board, Target target,
                              const ColumnScores& scores) {
  const Bitboard legal = board.playable();
  const Bitboard played = legal & column_cells(target.move);
  if (legal == played) {
    return {};
  }
  const bool use_others = !target.good && kind == Loss::complement;
  const float sign = !target.good && kind == Loss::ascent ? -1 : 1;
  const Softmax all(scores, legal);
  const Softmax set(scores, use_others ? legal ^ played : played);
  return {.loss = sign * (all.top - set.top + std::log(all.sum / set.sum)),
          .gradient = sign * (all.shares - set.shares)};
}

inline PositionLoss policy_loss(const Board& board, const ColumnScores& policy,
                                const ColumnScores& scores) {
  const Softmax all(scores, board.playable());
  const ColumnLanes target = lanes_of(policy);
  return {.loss = all.top + std::log(all.sum) - total(target * lanes_of(scores)),
          .gradient = all.shares - target};
}

}  // namespace c4::eigen
