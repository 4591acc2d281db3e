#pragma once

#include <vector>

#include "train/learner_settings.hpp"
#include "train/population.hpp"

namespace c4 {

/// A game as the tensor engine saw it.
struct TensorGame {
  std::vector<Column> moves;
  bool is_won = false;  ///< by the last move
};

/// Perceptrons that play and learn by the last-move rule without leaving their device. The members
/// are rows of one tensor, so one batched product serves all the series of a round. They start as
/// zeros. A round is either all self-play or has none.
class StackedPopulation : public Population {
 public:
  /// The games that were last learned from, so that checks can replay them.
  [[nodiscard]] virtual std::vector<TensorGame> latest_games() const = 0;
};

}  // namespace c4
