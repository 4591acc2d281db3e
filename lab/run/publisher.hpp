#pragma once

#include <optional>

#include "lab/output/live_files.hpp"
#include "lab/run/arm.hpp"

namespace c4 {

/// What a run knows of itself, besides its arms.
struct RunState {
  RunStatus status = RunStatus::running;
  std::string error;
  std::string id;
  std::string checkpoint;
  Comparison latest;
  std::vector<NotedChange> changes;
};

/// Writes the files that people and scripts read. All can be made again from a checkpoint and the
/// metrics.
class Publisher {
 public:
  Publisher(const Plan& plan, HeldFolder folder, const std::deque<Arm>& arms, const RunState& state,
            Console& console, bool writes_report)
      : plan_(plan),
        folder_(std::move(folder)),
        arms_(arms),
        state_(state),
        extras_(folder_, console),
        writes_report_(writes_report) {}

  /// Models, summaries and, unless it is fresh enough, the report. Only between steps.
  void publish();

  /// Never replaces a model, and never throws over a failed write.
  void publish_failure();

  /// For `status`, and may be called at any time and often.
  void progress(std::optional<double> seconds_left);

  [[nodiscard]] Summary summary() const;
  [[nodiscard]] Whereabouts whereabouts() const { return extras_.whereabouts(); }

 private:
  [[nodiscard]] Summary heading(const Config& config, RunKind kind) const;
  [[nodiscard]] ArmSummary with_diagnosis(const Arm& arm) const;
  void write_summaries();
  void refresh_extras();
  void refresh_report();

  const Plan& plan_;
  HeldFolder folder_;
  const std::deque<Arm>& arms_;
  const RunState& state_;
  LiveFiles extras_;
  bool writes_report_;
  double next_report_ = 0;
  bool report_is_stale_ = false;
};

}  // namespace c4
