#include "lab/run/publisher.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/clocks.hpp"
#include "base/files.hpp"
#include "lab/config/config_text.hpp"
#include "lab/output/records.hpp"
#include "lab/run/memory.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {

void Publisher::publish() {
  for (const Arm& arm : arms_) {
    arm.publish();
  }
  write_summaries();
  refresh_extras();
  release_memory();
}

void Publisher::publish_failure() {
  try {
    // The rest of each summary stays as it was at the last save, like the models beside it.
    std::set folders{folder_.path()};
    for (const Arm& arm : arms_) {
      folders.insert(arm.folder().path());
    }
    for (const std::filesystem::path& folder : folders) {
      if (const Json summary = read_summary(folder); !summary.is_null()) {
        const Json failure{{"status", run_status_names.of(state_.status)}, {"error", state_.error}};
        replace_file(folder / summary_file_name, json_text(joined(summary, failure), 2));
      }
    }
    refresh_extras();
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
    // The failure that led here is the one to report.
  }
}

void Publisher::write_summaries() {
  if (plan_.kind == RunKind::experiment) {
    for (const Arm& arm : arms_) {
      const std::filesystem::path folder = arm.folder().path();
      replace_file(folder / summary_file_name, json_text(arm_summary(arm, state_), 2));
      replace_file(
          folder / config_file_name,
          "# This arm alone, for `c4lab train`. To change the experiment, edit ../config.yaml.\n" +
              config_yaml(arm.config()));
    }
  }
  replace_file(folder_ / summary_file_name, json_text(run_summary(plan_, arms_, state_), 2));
}

void Publisher::refresh_extras() {
  const bool has_ended = state_.status != RunStatus::running;
  next_report_ = has_ended ? 0 : next_report_;
  report_is_stale_ = writes_report_;
  if (!writes_report_) {
    extras_.remove(report_file_name);  // an earlier one would go stale
  }
  refresh_report();
  if (has_ended) {
    extras_.remove(progress_file_name);  // last, as the sign that all else is written
  }
}

/// The page is megabytes, so it waits its turn, and takes at most a hundredth of the run's time.
void Publisher::refresh_report() {
  const double start = wall_clock();
  if (!report_is_stale_ || start < next_report_) {
    return;
  }
  extras_.write_report();
  release_memory();
  report_is_stale_ = false;
  next_report_ = wall_clock() + std::max(3.0, 100 * (wall_clock() - start));
}

void Publisher::progress(std::optional<double> seconds_left) {
  refresh_report();
  Json arms;
  for (const Arm& arm : arms_) {
    arms[arm.name()] =
        joined(record(arm.spent()), {{"share_used", std::min(1.0, arm.share_used())}});
  }
  extras_.write_progress(seconds_left, {{"arms", arms}});
}

}  // namespace c4
