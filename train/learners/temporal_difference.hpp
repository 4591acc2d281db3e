#pragma once

#include "train/learners/learner.hpp"

namespace c4 {

/// TD(lambda). A value network plays by looking one move ahead, and learns each position's return.
std::unique_ptr<Learner> make_td_learner(std::unique_ptr<TrainableNetwork> network,
                                         const LearnerSettings& settings);

}  // namespace c4
