#pragma once

#include "lab/config/config.hpp"

namespace c4 {

/// How one process shares its threads and its memory among jobs.
struct Schedule {
  int at_once = 1;  ///< jobs that train side by side
  int open = 1;     ///< jobs in memory, which take short turns so that a seed's arms keep pace
  int threads = 1;  ///< for each of those that train
  /// Under a time budget, no more than every arm can use. Otherwise equal time would be unequal
  /// compute.
  int training_threads = 1;
  bool shares_batches = false;  ///< the jobs that train are seeds of one arm, on one card
};

/// For a process that has so many of the plan's jobs.
Schedule schedule_of(const Plan& plan, int jobs);

}  // namespace c4
