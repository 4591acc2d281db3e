#pragma once

#include <memory>
#include <vector>

#include "train/learner.hpp"

namespace c4 {

struct Label {
  int ply = 0;  ///< the index of the move in the game
  bool good = true;

  bool operator==(const Label&) const = default;
};

/// The last-move rule. The winner's last move is good, and so are `extra_good_moves` of its others,
/// picked at random. The loser's last move is bad. A draw has no labels.
std::vector<Label> label_moves(const Game& finished, int extra_good_moves, Rng rng);

std::unique_ptr<Learner> make_last_move_learner(std::unique_ptr<TrainableNetwork> network,
                                                const LearnerSettings& settings);

}  // namespace c4
