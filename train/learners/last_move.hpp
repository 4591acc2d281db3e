#pragma once

#include <memory>

#include "train/learners/learner.hpp"

namespace c4 {

std::unique_ptr<Learner> make_last_move_learner(std::unique_ptr<TrainableNetwork> network,
                                                const LearnerSettings& settings);

}  // namespace c4
