#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lab/config/changes.hpp"
#include "lab/context.hpp"
#include "lab/output/live_files.hpp"
#include "lab/run/comparison.hpp"
#include "lab/run/results.hpp"
#include "lab/run/users_code.hpp"
#include "lab/store/checkpoints.hpp"
#include "lab/store/held_folder.hpp"
#include "lab/store/opponents.hpp"

namespace c4 {

struct RunStart {
  Plan plan;
  HeldFolder folder;
  std::optional<Checkpoint> checkpoint;
  std::vector<Change> changes;  ///< from the plan that the checkpoint was made under
};

/// A run's part of the machines.
struct Allotment {
  std::span<const int> helpers;             ///< other ranks
  const std::atomic<bool>* stop = nullptr;  ///< by default, the context's
  const Opponents* opponents = nullptr;     ///< by default, it loads its own
  int threads = 0;                          ///< by default, the config's
  std::string arm_label;        ///< for a lone arm in its messages; by default, its name
  bool is_one_of_many = false;  ///< then it writes no report, and ends with one checkpoint
  double until = 1;             ///< the share of the budget at which it compares, saves and waits
  std::function<void(double share_done)> progress = [](double /*share_done*/) {};  ///< called often
  std::function<void()> before_training = [] {};  ///< called before each stretch of it
};

struct Ending {
  Summary summary;
  Whereabouts whereabouts;
};

/// Trains the arms as far as the allotment says, or until `stop` is set. The plan is no study.
Ending run(RunStart start, const Allotment& allotment, Context& context);

// The ways into a run. All throw InputError, having changed nothing, if it cannot go ahead.

RunStart new_run(const Plan& plan, const std::optional<fs::path>& folder, const Context& context);

/// The plan is the folder's config.yaml, edits included, with the KEY=VALUE of each `--set`.
RunStart resumed_run(const fs::path& folder, std::span<const Setting> overrides, Context& context,
                     const Consent& consent = {});

/// The same, under a plan that is given.
RunStart resumed_run(const fs::path& place, const Plan& plan, Context& context);

/// Starts the plan in this folder, or resumes the run that is there. That keeps its own config,
/// which a resume may have changed, and must be a run of this plan. Empty if it has finished.
std::optional<RunStart> new_or_resumed_run(const Plan& plan, const fs::path& folder,
                                           Context& context, const Consent& consent = {});

// All that one `train`, `experiment` or `resume` does: its jobs, on its ranks.

/// For rank 0, or a process on its own.
Ending lead_launch(RunStart start, Context& context);

/// For rank 0, if there turns out to be nothing to do.
void call_off_launch();

/// For every other rank. It gets its orders from rank 0.
void join_launch(Context& context);

}  // namespace c4
