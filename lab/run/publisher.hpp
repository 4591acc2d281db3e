#pragma once

#include <optional>

#include "base/clocks.hpp"
#include "lab/output/live_files.hpp"
#include "lab/run/arm.hpp"

namespace c4 {

/// Writes the files that people and scripts read. All can be made again from a checkpoint and the
/// metrics.
class Publisher {
 public:
  Publisher(const Plan& plan, HeldFolder folder, const std::deque<Arm>& arms, const Summary& state,
            const Comparison& latest, Context& context, bool writes_report)
      : plan_(plan),
        folder_(std::move(folder)),
        arms_(arms),
        state_(state),
        latest_(latest),
        live_files_(folder_, context),
        writes_report_(writes_report) {}

  /// Models, summaries and, unless it is fresh enough, the report. Only between steps.
  void publish();

  /// Never replaces a model, and never throws over a failed write.
  void publish_failure();

  /// For `status`, and may be called at any time and often.
  void progress(std::optional<double> seconds_left);

  [[nodiscard]] Summary summary() const;
  [[nodiscard]] Whereabouts whereabouts() const { return live_files_.whereabouts(); }

 private:
  [[nodiscard]] ArmSummary with_diagnosis(const Arm& arm) const;
  void write_summaries();
  void refresh_live_files();
  void refresh_report();

  const Plan& plan_;
  HeldFolder folder_;
  const std::deque<Arm>& arms_;
  const Summary& state_;  // all but what the arms and their comparison add
  const Comparison& latest_;
  LiveFiles live_files_;
  bool writes_report_;
  Throttle reports_{.part = 0.01, .least_pause = 3};  // the page is megabytes

  bool report_is_stale_ = false;
};

}  // namespace c4
