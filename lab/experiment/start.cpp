#include "lab/experiment/start.hpp"

#include "lab/config/idle_keys.hpp"
#include "lab/config/options.hpp"
#include "lab/job/job.hpp"
#include "lab/job/memory.hpp"
#include "lab/store/starting_models.hpp"
#include "lab/store/upgrade.hpp"

namespace c4 {
namespace {

/// What the plan has and the run has not. Seeds and arms that the run has gained are no difference.
std::vector<Change> differences(Plan run, const Plan& plan) {
  run.arms.resize(std::min(run.arms.size(), plan.arms.size()));
  run.base.seeds = std::min(run.base.seeds, plan.base.seeds);
  for (ArmPlan& arm : run.arms) {
    arm.config.seeds = run.base.seeds;
  }
  // A default for a start from a model is no wish of the user's, whatever the run was filled in
  // with.
  for (std::size_t i = 0; i < run.arms.size(); ++i) {
    for (const KindEntry& kind : all_kinds()) {
      for (const auto& [key, value] : kind.keys->defaults_from_a_model) {
        const Config& wanted = plan.arms[i].config;
        if (wanted.of<NetworkSource>().from && option_named(key).write(wanted) == value) {
          option_named(key).read(run.arms[i].config, {.values = {value}});
        }
      }
    }
  }
  return changes_between(run, plan);
}

bool is_finished(const fs::path& folder, const Plan& stored) {
  const Json summary = summary_if_whole(folder);
  return summary.contains("status") &&
         summary["status"] == run_status_names.of(RunStatus::finished) &&
         !fs::exists(folder / progress_file_name) &&
         read_jobs(stored, folder, {}).status == RunStatus::finished &&
         std::ranges::all_of(jobs_of(stored),
                             [&](JobId job) { return is_done(stored, folder, job); });
}

/// Further seeds would not repeat a first one that changed how it learns on the way.
void require_repeatable(const Plan& plan, const fs::path& folder) {
  for (const NotedChange& change : read_jobs(plan, folder, {}).changes()) {
    if (shapes_learning(own_key({change.key}))) {
      throw InputError(
          "seeds cannot be added, since {} has changed on the way; start a new run for that",
          change.key);
    }
  }
}

}  // namespace

bool is_done(const Plan& plan, const fs::path& folder, JobId job) try {
  const fs::path place = folder / job_folder(plan, folder, job);
  return read_job(plan, folder, job).status == RunStatus::finished &&
         whole_model(place / model_file_name) &&
         config_yaml(stored_plan(place).base) ==
             config_yaml(as_begun(job_config(plan, job), place));
} catch (const InputError&) {
  return false;  // it writes its config again
}

RunStart new_run(const Plan& plan, const std::optional<fs::path>& folder, const Context& context) {
  require_memory(plan);
  if (std::ranges::any_of(plan.arms, [](const ArmPlan& arm) {
        return place(arm.config).backend != BackendKind::eigen &&
               !arm.config.of<NetworkSource>().module;
      })) {
    torch_module();  // a failure to load must not leave a folder behind
  }
  return {.plan = plan, .folder = claim_folder(plan, folder, context)};
}

RunStart resumed_run(const fs::path& folder, std::span<const Setting> overrides, Context& context,
                     bool allows_changed_functions) {
  require_run(folder);
  if (const fs::path whole = whole_run_of(folder); whole != folder) {
    throw InputError("{} is one seed or one arm of an experiment; resume the whole, {}",
                     folder.string(), whole.string());
  }
  Plan plan = stored_plan(folder, overrides);
  const Plan stored = stored_plan(folder);
  give_new_arms_opponents(stored, plan);
  require_trust(plan, context);
  read_starting_models(plan, folder, context);
  plan = with_user_code(plan, context);
  require_same_networks(plan, folder);
  if (!allows_changed_functions || plan.is_study()) {
    require_same_functions(stored, plan);
  }
  try_opponents(plan, folder);
  require_memory(plan);
  RunStart start{plan, HeldFolder(folder), changes_between(stored, plan)};
  if (plan.base.seeds > 1 && !fs::exists(folder / seed_name(1))) {
    require_repeatable(plan, folder);
  }
  std::vector<std::string> warnings = idle_key_warnings(given_config({}, overrides), plan);
  // A study outlives a job that cannot go on. Any other run is refused, and also knows from its
  // jobs' checkpoints what an edit of its config has changed.
  for (const JobId job : plan.is_study() ? std::vector<JobId>() : jobs_of(plan)) {
    const fs::path place = start.folder / job_folder(plan, folder, job);
    const auto [checkpoint, changes] = resume_point(job_config(plan, job), place, context);
    if (!checkpoint && !fs::exists(place) && fs::exists(folder / summary_file_name)) {
      warnings.push_back(shown(place) + " is not there, so that arm trains from the start.");
    }
    for (const Change& change : changes) {
      if (std::ranges::none_of(start.changes, [&](const Change& known) {
            return own_key({known.key}) == change.key;
          })) {
        start.changes.push_back(change);
        append(warnings, idle_key_warnings({&change, 1}, plan));
      }
    }
  }
  start.folder.take_over();
  store_config(plan, start.folder.path());  // with all that was worked out from the file's edits
  remove_drafts(start.folder.path(), true);
  for (const std::string& warning : warnings) {
    context.warn(warning);
  }
  return start;
}

std::optional<RunStart> new_or_resumed_run(const Plan& plan, const fs::path& folder,
                                           Context& context) {
  if (!is_run(folder)) {
    return new_run(plan, folder, context);
  }
  const Plan stored = stored_plan(folder);
  std::vector<Change> changes;
  try {
    changes = differences(stored, plan);
  } catch (const InputError& error) {
    throw InputError("{} holds a run of another config: {}", folder.string(), error.what());
  }
  require_same_networks(plan, folder);
  require_same_functions(stored, plan);
  std::optional<RunStart> start;
  if (!is_finished(folder, stored)) {
    start = resumed_run(folder, {}, context);
  }
  for (const auto& [key, from, to] : changes) {
    context.warn(fmt::format(
        "{} is {} here but {} in the run, which keeps its own config. `{}` changes that.", key, to,
        from, context.call("resume", folder)));
  }
  return start;
}

}  // namespace c4
