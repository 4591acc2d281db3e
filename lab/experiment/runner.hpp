#pragma once

#include "lab/experiment/job_queue.hpp"
#include "lab/experiment/start.hpp"
#include "lab/experiment/teams.hpp"

/// Runs a plan's jobs, several at once and a stage at a time, and matches their champions.
namespace c4 {

/// What lab/output/ makes of results, for the files in a run's folder.
struct Renderers {
  std::string (*summary)(const Summary& summary);
  std::string (*report)(std::span<const fs::path> folders);
};

struct Ending {
  Summary summary;
  fs::path folder;
  std::string report_error;  ///< if the disk refused the report
  /// If it has failed: what the caller's own code threw, or else an error that says how to go on.
  std::exception_ptr cause;
};

/// For rank 0, or a process on its own. If one of a study's jobs fails, the others still run.
Ending lead_launch(const RunStart& start, const Renderers& renderers, Context& context);

/// For rank 0, if there turns out to be nothing to do.
void call_off_launch();

/// For every other rank. It gets its orders from rank 0.
void join_launch(const Renderers& renderers, Context& context);

/// The team's jobs alone. Rank 0 also plays the matches, publishes, and waits for the other teams.
Ending run_team(const Plan& plan, const HeldFolder& folder, std::span<const Team> teams,
                const Renderers& renderers, Context& context);

/// Says what is about to train, and how, and warns of what will not go as the user may expect.
void announce(const RunStart& start, std::span<const Team> teams, Context& context);

/// A warning, if the budget will end before the trainer's first cycle does.
std::optional<std::string> short_budget_warning(const ArmPlan& arm, const Spent& spent);

}  // namespace c4
