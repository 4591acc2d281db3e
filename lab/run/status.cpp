#include "lab/run/status.hpp"

#include "lab/output/caveats.hpp"
#include "lab/output/summary_record.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

void add_progress(Summary& status, const fs::path& run_folder) {
  Json progress;
  try {
    progress = read_json_object(run_folder / progress_file_name);
  } catch (const InputError&) {
    return;  // the run has just ended and removed it
  }
  status.is_live = !progress.is_null();
  RecordReader{progress}.maybe("seconds_left", status.seconds_left);
  for (ArmSummary& arm : progress.contains("arms") ? status.arms : std::span<ArmSummary>()) {
    if (const Json& live = progress["arms"].at(arm.name); live.at("steps") > arm.spent.steps) {
      arm.spent = from_record<Spent>(live);
      arm.share_used = live.at("share_used");
    }
  }
}

}  // namespace

Summary read_status(const fs::path& folder) {
  require_run(folder);
  const fs::path run_folder = whole_run_of(folder);
  // Asked first, or a run that ends in between would seem to have been killed.
  const bool is_live = HeldFolder::is_held(run_folder);
  const std::optional<Summary> stored = read_summary(folder);
  Summary status = stored.value_or(Summary());
  if (!stored || stored->study) {
    const Plan plan = stored_plan(folder);
    status = plan.is_study() ? study_summary(plan, folder) : summary_of(plan.base, plan.kind);
    // The seeds say whether the whole has finished, but not why it has not.
    if (stored && stored->status != RunStatus::finished && status.status != RunStatus::finished) {
      status.status = stored->status;
    }
    status.error = stored ? stored->error : "";
  }
  if (!status.caveats) {
    status.caveats = caveats_of_run(stored_plan(folder), status);
    for (const std::string& caveat : *status.caveats) {
      std::erase(status.warnings, caveat);
    }
  }

  if (status.status == RunStatus::running && is_live) {
    add_progress(status, run_folder);
  } else if (status.status == RunStatus::running) {
    status.status = RunStatus::interrupted;
  }
  return status;
}

}  // namespace c4
