#pragma once

#include <vector>

#include "lab/config/config.hpp"

namespace c4 {

/// How a run that is no study will go.
struct Course {
  std::vector<Spent> arms;  ///< by the end
  double comparisons = 1;
  double saves = 1;
};

/// From what each arm spends in some steps. A study's job is compared at least once in each stage.
Course course_of(const Plan& plan, std::span<const Spent> samples, std::size_t stages);

/// The runs of one seed: a study's jobs, or else the run itself.
std::vector<Plan> runs_of_a_seed(const Plan& plan);

std::size_t stage_count(const Plan& plan);

}  // namespace c4
