#include "lab/output/status.hpp"

#include <cmath>

#include <fmt/format.h>

#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "lab/output/verdict_text.hpp"
#include "lab/run/summary.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/study/outcome.hpp"

namespace c4 {
namespace {

/// Of the budget, over all arms and seeds.
double share_used(const Json& status) {
  const Json arms = arms_of(status);
  double share = 0;
  for (const Json& arm : arms) {
    share += arm.value("share_used", 0.0) / static_cast<double>(arms.size());
  }
  return status.value("share_used", share);
}

void add_progress(Json& status, const std::filesystem::path& run_folder) {
  Json progress;
  try {
    progress = read_json_object(run_folder / progress_file_name);
  } catch (const InputError&) {
    return;  // the run has just ended and removed it
  }
  if (progress.is_null()) {
    return;
  }
  status["seconds_left"] = progress.at("seconds_left");
  const Json arms = progress.contains("arms") ? arms_of(status) : Json::object();
  for (const auto& [name, saved] : arms.items()) {
    const Json& live = progress.at("arms").at(name);
    if (live.at("steps") > saved.at("steps")) {
      (status.contains("arms") ? status["arms"][name] : status).update(live);
    }
  }
}

}  // namespace

Json read_status(const std::filesystem::path& folder) {
  require_run(folder);
  const std::filesystem::path run_folder = whole_run_of(folder);
  // Asked first, or a run that ends in between would seem to have been killed.
  const bool is_live = HeldFolder::is_held(run_folder);
  Json status = read_summary(folder);
  if (status.is_null() || status.contains("seeds")) {
    const Plan plan = stored_plan(folder);
    const Json stored = status;
    status = plan.is_study() ? study_summary(plan, folder)
                             : joined(summary_heading(plan.base, plan.kind, RunStatus::running),
                                      {{"verdict_text", headline_of(Comparison())}});
    // The seeds say whether the whole has finished, but not why it has not.
    if (!stored.is_null() && !has_status(stored, RunStatus::finished) &&
        !has_status(status, RunStatus::finished)) {
      status["status"] = stored.at("status");
    }
    if (stored.contains("error")) {
      status["error"] = stored.at("error");
    }
  }
  if (!status.contains("caveats")) {
    status["caveats"] = caveats_of_run(stored_plan(folder), status);
  }
  if (has_status(status, RunStatus::running)) {
    if (is_live) {
      add_progress(status, run_folder);
    } else {
      status["status"] = run_status_names.of(RunStatus::interrupted);
    }
  }
  return status;
}

std::string describe_status(const Json& status) {
  std::string text = fmt::format("{}, at {:.0f}% of {}", status.value("status", ""),
                                 std::floor(100 * share_used(status)), status.value("budget", ""));
  if (status.contains("seeds") && status["seeds"].size() > 1) {
    text += " for each of " + counted(status["seeds"].size(), "seed");
  }
  if (status.value("seconds_left", Json()).is_number()) {
    text += fmt::format(", with about {} left", rough_duration(status["seconds_left"]));
  }
  std::vector<std::string> jobs;
  for (const Json& job : status.value("running_jobs", Json::array())) {
    jobs.push_back(fmt::format("{} at {:.0f}%", job.value("folder", ""),
                               std::floor(100 * job.value("share_used", 0.0))));
  }
  text += jobs.empty() ? "" : ". In hand: " + listed(jobs);
  return status.contains("error") ? text + ": " + status.value("error", "") : text;
}

}  // namespace c4
