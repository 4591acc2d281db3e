#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/user_code.hpp"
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

struct DiskUse {
  double bytes = 0;       ///< once it has finished
  double peak_bytes = 0;  ///< on the way
};

/// Of one of its checkpoints.
double checkpoint_bytes(const Plan& run, const Course& course);

/// With a course for each of runs_of_a_seed().
DiskUse disk_use(const Plan& plan, std::span<const Course> courses);

/// The same with no trial, at a guessed speed. That matters only to the number of records.
DiskUse rough_disk_use(const Plan& plan);

/// A warning, if the disk lacks room for what the run has yet to write. The folder need not exist.
std::optional<std::string> disk_warning(const DiskUse& use, const fs::path& folder);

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

  /// The same as `move_seconds`, for a player by its name.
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
