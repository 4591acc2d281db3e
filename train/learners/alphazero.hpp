#pragma once

#include "train/learners/learner.hpp"

namespace c4 {

/// A network with both heads guides a tree search, and learns the search's policy and the game's
/// return from a replay buffer.
std::unique_ptr<Learner> make_alphazero_learner(std::unique_ptr<TrainableNetwork> network,
                                                const LearnerSettings& settings);

}  // namespace c4
