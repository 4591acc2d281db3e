#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "lab/config/changes.hpp"
#include "lab/output/console.hpp"
#include "lab/output/live_files.hpp"
#include "lab/run/comparison.hpp"
#include "lab/run/summary.hpp"
#include "lab/store/checkpoints.hpp"
#include "lab/store/held_folder.hpp"

namespace c4 {

struct RunStart {
  Plan plan;
  HeldFolder folder;
  std::optional<Checkpoint> checkpoint;
  std::vector<Change> changes;  ///< from the plan that the checkpoint was made under
};

/// A run's part of the machines.
struct Allotment {
  std::span<const int> helpers;          ///< other ranks
  const Opponents* opponents = nullptr;  ///< by default, it loads its own
  int threads = 0;                       ///< by default, the config's
  std::string arm_label;                 ///< for a lone arm in its messages; by default, its name
  bool is_one_of_many = false;           ///< then it writes no report, and ends with one checkpoint
  double until = 1;  ///< the share of the budget at which it compares, saves and waits
  std::function<void(double share_done)> progress = [](double /*share_done*/) {};  ///< called often
  std::function<void()> before_training = [] {};  ///< called before each stretch of it
};

struct Ending {
  Summary summary;
  Whereabouts whereabouts;
};

/// Trains the arms as far as the allotment says, or until `stop` is set. The plan is no study.
Ending run(RunStart start, const Allotment& allotment, Console& console,
           const std::atomic<bool>& stop);

}  // namespace c4
