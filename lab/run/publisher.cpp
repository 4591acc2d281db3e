#include "lab/run/publisher.hpp"

#include <set>

#include "base/files.hpp"
#include "lab/config/options.hpp"
#include "lab/output/caveats.hpp"
#include "lab/output/summary_record.hpp"
#include "lab/run/memory.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {

void Publisher::publish() {
  for (const Arm& arm : arms_) {
    arm.publish();
  }
  write_summaries();
  refresh_live_files();
  release_memory();
}

void Publisher::publish_failure() {
  try {
    // The rest of each summary stays as it was at the last save, like the models beside it.
    std::set folders{folder_.path()};
    for (const Arm& arm : arms_) {
      folders.insert(arm.folder().path());
      fs::remove(arm.folder() / latest_file_name);
    }
    for (const fs::path& folder : folders) {
      if (std::optional<Summary> summary = read_summary(folder)) {
        summary->status = state_.status;
        summary->error = state_.error;
        write_summary(*summary, folder);
      }
    }
    refresh_live_files();
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
    // The failure that led here is the one to report.
  }
}

ArmSummary Publisher::with_diagnosis(const Arm& arm) const {
  ArmSummary summary = arm.summary();
  if (const ArmDiagnosis* diagnosis = find_named(latest_.diagnoses, arm.name())) {
    summary.diagnosis = *diagnosis;
    const Spent& then = arm.spent_when_compared();
    summary.diagnosed_after = {then.games, std::min(1.0, arm.config().budget.share_used(then))};
  }
  return summary;
}

Summary Publisher::summary() const {
  Summary summary = state_;
  summary.match = latest_.match;
  for (const Arm& arm : arms_) {
    summary.arms.emplace_back(with_diagnosis(arm))
        .model.insert(0, plan_.kind == RunKind::train ? "" : arm.name() + '/');
    summary.warnings.push_back(arm.warning());
  }
  std::erase(summary.warnings, "");
  summary.caveats = caveats_of_run(plan_, summary);
  return summary;
}

void Publisher::write_summaries() {
  if (plan_.kind == RunKind::experiment) {
    for (const Arm& arm : arms_) {
      const fs::path folder = arm.folder().path();
      Summary own = state_;
      own.kind = RunKind::train;
      own.is_one_arm = true;
      own.arms = {with_diagnosis(arm)};
      own.caveats = caveats_of_run(training_plan(arm.config()), own);
      write_summary(own, folder);
      replace_file(
          folder / config_file_name,
          "# This arm alone, for `c4lab train`. To change the experiment, edit ../config.yaml.\n" +
              config_yaml(arm.config()));
    }
  }
  write_summary(summary(), folder_.path());
}

void Publisher::refresh_live_files() {
  const bool has_ended = state_.status != RunStatus::running;
  reports_.next = has_ended ? 0 : reports_.next;
  report_is_stale_ = writes_report_;
  if (!writes_report_) {
    live_files_.remove(report_file_name);  // an earlier one would go stale
  }
  refresh_report();
  if (has_ended) {
    live_files_.remove(progress_file_name);  // last, as the sign that all else is written
  }
}

void Publisher::refresh_report() {
  if (report_is_stale_ && reports_.run([&] { live_files_.write_report(); })) {
    release_memory();
    report_is_stale_ = false;
  }
}

void Publisher::progress(std::optional<double> seconds_left) {
  refresh_report();
  live_files_.write_progress(seconds_left, spent_by_arm(arms_), plan_.base.budget);
}

}  // namespace c4
