#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/user_code.hpp"
#include "lab/config/jobs.hpp"
#include "lab/context.hpp"

namespace c4 {

/// What one job will have done by its end.
struct Forecast {
  Spent spent;
  double comparisons = 1;
  double saves = 1;
};

/// From what the job spends in some steps. It is compared at least once in each stage.
Forecast forecast_of(const Config& job, const Spent& sample, double stages);

/// The stages at whose ends a job may have to make room for another.
double stage_count(const Plan& plan);

struct DiskUse {
  double bytes = 0;       ///< once it has finished
  double peak_bytes = 0;  ///< on the way
};

/// Of one of its checkpoints.
double checkpoint_bytes(const Config& job, const Forecast& forecast);

/// With a forecast for each arm.
DiskUse disk_use(const Plan& plan, std::span<const Forecast> forecasts);

/// As disk_use(), but with no trial, at a guessed speed. That matters only to the number of
/// records.
DiskUse rough_disk_use(const Plan& plan);

/// Warns if the disk lacks room for what the run has yet to write. The folder need not exist.
void check_disk(const DiskUse& use, const fs::path& folder, Context& context);

/// What an arm costs on this machine.
struct Trial {
  Spent training;           ///< in some steps, once it is warm
  double move_seconds = 0;  ///< for its champion to make one move, on one thread
};

/// Measures speeds, in a few seconds in all and without writing anything. Arms that differ only in
/// what costs no time share a trial.
class Trials {
 public:
  explicit Trials(const Plan& plan);

  const Trial& of(const ArmPlan& arm, int threads);

  /// For a player, by its name, to make one move on one thread.
  double move_seconds(const std::string& player);

 private:
  UserCode code_;
  double seconds_each_;
  std::map<std::string, Trial> arms_;
  std::map<std::string, double> players_;
};

/// What a whole run or study will take, in one process on this machine as it is now.
struct Estimate {
  double seconds = 0;
  DiskUse disk;
  double memory_bytes = 0;
};

/// Tries each arm out for a moment. Writes nothing.
Estimate estimate(const Plan& plan);

std::string describe(const Estimate& estimate);

}  // namespace c4
