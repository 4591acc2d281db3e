#pragma once

#include <map>
#include <string>

#include "lab/config/config.hpp"

namespace c4 {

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
  double seconds_each_;
  std::map<std::string, Trial> arms_;
  std::map<std::string, double> players_;
};

}  // namespace c4
