#pragma once

#include <cstdint>
#include <deque>
#include <string>

#include "lab/run/caveats.hpp"
#include "lab/run/comparison.hpp"

namespace c4 {

/// `interrupted` is never written: it is a run that says `running` with no process behind it. Only
/// a study's job or seed is `waiting`, for its turn.
enum class RunStatus : std::uint8_t { running, finished, stopped, failed, interrupted, waiting };
inline constexpr Names<RunStatus, 6> run_status_names{
    {"running", "finished", "stopped", "failed", "interrupted", "waiting"}};

inline bool has_status(const Json& summary, RunStatus status) {
  return summary.at("status") == run_status_names.of(status);
}

/// What a run knows of itself, besides its arms.
struct RunState {
  RunStatus status = RunStatus::running;
  std::string error;
  std::string id;  ///< tells its checkpoints from another run's; the first release gave none
  std::string checkpoint;  ///< the latest, if any
  Comparison latest;
  std::vector<NotedChange> changes;
};

/// What every summary begins with.
Json summary_heading(const Config& config, RunKind kind, RunStatus status);

/// The contents of summary.json.
Json run_summary(const Plan& plan, const std::deque<Arm>& arms, const RunState& state);

/// The same for the folder of one of an experiment's arms.
Json arm_summary(const Arm& arm, const RunState& state);

/// From an arm's part of a summary, which must have a diagnosis.
ArmResult result_of(const Json& arm);

/// An arm's part of a summary as it was at an earlier comparison, given that row of its metrics.
Json arm_at(const Json& arm, const Json& row);

/// Whether the models of an arm, given its part of a summary, look ahead.
bool looks_ahead(const Json& arm);

bool is_on_gpu(const Json& arm);

/// Those of a run that is no study, from the rest of its summary.
std::vector<std::string> caveats_of_run(Plan plan, const Json& summary,
                                        CycleCount cycles = CycleCount::counted);

std::vector<std::string> warnings_besides_caveats(const Json& summary);

/// Over the arms of a run that is no study.
double mean_share_used(const Json& summary, const Budget& budget);

/// Each arm's part of a summary, by name.
Json arms_of(const Json& summary);

}  // namespace c4
