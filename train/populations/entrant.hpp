#pragma once

#include <cstdint>

#include "train/learners/teaching.hpp"

namespace c4 {

/// A member of a stacked population in its seat for one round: all that the kernels need of it. So
/// one batch can serve members of several populations.
struct Entrant {
  float* numbers = nullptr;       ///< on the device: its weights, and then both of Adam's moments
  std::int64_t* steps = nullptr;  ///< on the device: Adam's
  LearnerSettings learner;        ///< as it plays and learns in this round
  bool learns = true;
  bool is_in_a_match = false;
  SeriesLuck luck{Rng(), true};
  int series = 0;      ///< its place in its own population's round,
  int round_size = 1;  ///< which has so many series
};

}  // namespace c4
