#pragma once

#include <cmath>
#include <numbers>

#include "engine/softmax.hpp"
#include "nn/trainable.hpp"

/// One position's loss and its gradient, for the Eigen back end and the kernels.
namespace c4 {

inline float natural_log(float x) {
#ifdef __CUDA_ARCH__
  return __nvvm_lg2_approx_f(x) * std::numbers::ln2_v<float>;  // there is no library to call
#else
  return std::log(x);
#endif
}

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
  if (!use_others) {
    const ColumnLanes from_move =
        by_lane<ColumnLanes, column_lanes>([](int lane) { return static_cast<float>(lane); }) -
        static_cast<float>(target.move);
    return {.loss = sign * (all.top - scores[target.move] + natural_log(all.sum)),
            .gradient = sign * (from_move == 0 ? all.shares - 1 : all.shares)};
  }
  const Softmax set(scores, legal ^ played);
  return {.loss = all.top - set.top + natural_log(all.sum / set.sum),
          .gradient = all.shares - set.shares};
}

inline PositionLoss policy_loss(const Board& board, const ColumnScores& policy,
                                const ColumnScores& scores) {
  const Softmax all(scores, board.playable());
  const ColumnLanes target = lanes_of(policy);
  return {.loss = all.top + natural_log(all.sum) - total(target * lanes_of(scores)),
          .gradient = all.shares - target};
}

/// All that a lesson asks of the scores in one of its positions.
inline PositionLoss scores_loss(const Lesson& lesson, std::size_t at, const ColumnScores& scores) {
  PositionLoss position;
  if (!lesson.targets.empty()) {
    position = move_loss(lesson.loss, lesson.boards[at], lesson.targets[at], scores);
  }
  if (!lesson.strengths.empty()) {
    position.loss *= lesson.strengths[at];
    position.gradient *= lesson.strengths[at];
  }
  if (!lesson.policies.empty()) {
    position += policy_loss(lesson.boards[at], lesson.policies[at], scores);
  }
  return position;
}

/// A value can round to 1 or -1.
inline constexpr float least_chance = 1e-7F;

/// The gradient is for the sum before the tanh, in the first lane.
inline PositionLoss value_loss(float value, float target) {
  const auto cost = [](float share, float chance) {
    return -share * natural_log(chance + least_chance);
  };
  return {.loss = cost((1 + target) / 2, (1 + value) / 2) + cost((1 - target) / 2, (1 - value) / 2),
          .gradient = ColumnLanes{value - target}};
}

}  // namespace c4
