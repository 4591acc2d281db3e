#include <algorithm>
#include <utility>

#include "base/files.hpp"
#include "base/input_error.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/config/idle_keys.hpp"
#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"
#include "lab/output/summary_record.hpp"
#include "lab/output/summary_text.hpp"
#include "lab/run/memory.hpp"
#include "lab/run/placement.hpp"
#include "lab/run/run.hpp"
#include "lab/run/status.hpp"
#include "lab/run/users_code.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/store/starting_models.hpp"
#include "lab/study/jobs.hpp"
#include "nn/model_file.hpp"

namespace c4 {
namespace {

bool has_trained_model(const Plan& plan, const fs::path& folder) {
  return std::ranges::any_of(plan.arms, [&](const ArmPlan& arm) {
    const fs::path file = folder / arm_subfolder(plan, arm) / model_file_name;
    return fs::exists(file) && load_model(file).origin.games > 0;
  });
}

/// The plan that the checkpoint was made under. Throws InputError if that was another run.
Plan plan_of(const Checkpoint& checkpoint, const fs::path& folder, const Plan& stored) {
  const std::string file = shown(folder / checkpoint.name);
  std::optional<Summary> summary;
  try {
    summary = read_summary(folder);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // A damaged summary must not stand in the way of a resume.
  }
  if (summary && summary->id != checkpoint.state.fields.value("id", "")) {
    throw InputError("{} is another run's checkpoint; move it away, and resume again", file);
  }
  Plan plan = read_plan(checkpoint.state.fields.at("config"), "the checkpoint's config");
  try {
    changes_between(plan, stored);
  } catch (const InputError& error) {
    throw InputError("{} does not fit the run's {}: {}", file, config_file_name, error.what());
  }
  return plan;
}

/// What the plan has and the run has not. Seeds and arms that the run has gained are no difference.
std::vector<Change> differences(Plan run, const Plan& plan) {
  if (run.kind != plan.kind) {
    throw InputError("it is a run of `c4lab {}`", run_kind_names.of(run.kind));
  }
  while (run.arms.size() > std::max<std::size_t>(2, plan.arms.size())) {
    run.arms.pop_back();
  }
  run.base.seeds = std::min(run.base.seeds, plan.base.seeds);
  for (ArmPlan& arm : run.arms) {
    arm.config.seeds = run.base.seeds;
  }
  // The defaults for a start from a model are not those that the release 8380665 filled in.
  for (std::size_t i = 0; i < std::min(run.arms.size(), plan.arms.size()); ++i) {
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
  try {
    const std::optional<Summary> summary = read_summary(folder);
    if (!summary || summary->status != RunStatus::finished ||
        fs::exists(folder / progress_file_name)) {
      return false;
    }
    if (!stored.is_study()) {
      return summary->mean_share_used(stored.base.budget) >= 1 && has_whole_models(stored, folder);
    }
    return read_status(folder).status == RunStatus::finished &&
           std::ranges::all_of(jobs_of(stored),
                               [&](Job job) { return is_done(stored, folder, job); });
  } catch (const InputError&) {
    return false;  // a resume writes the summary again
  }
}

}  // namespace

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
                     const Consent& consent) {
  require_run(folder);
  if (const fs::path whole = resumable_run_of(folder); whole != folder) {
    throw InputError("{} is one arm of an experiment; resume the folder above it, {}",
                     folder.string(), whole.string());
  }
  Plan plan = stored_plan(folder, overrides);
  const Plan stored = stored_plan(folder);
  give_new_arms_opponents(stored, plan);
  require_trust(plan, consent, context);
  read_starting_models(plan, folder, context);
  plan = with_user_code(plan, context);
  require_same_networks(plan, folder);
  if (!consent.allows_changed_functions || plan.is_study()) {
    require_same_functions(stored, plan);
  }
  try_opponents(plan, folder);
  RunStart start = resumed_run(folder, plan, context);
  remove_drafts(start.folder.path(), true);
  if (plan.is_study()) {  // a single run says this of its changes
    ConfigSource source = read_config((folder / config_file_name).string(), overrides);
    source.settings.clear();
    for (const std::string& warning : idle_key_warnings(source, plan)) {
      context.warn(warning);
    }
  }
  return start;
}

RunStart resumed_run(const fs::path& place, const Plan& plan, Context& context) {
  HeldFolder held(place);
  const fs::path folder = held.path();
  require_memory(plan);
  std::optional<Checkpoint> checkpoint = load_checkpoint(folder, context);
  const Plan stored = stored_plan(folder);
  std::vector<Change> changes =
      changes_between(checkpoint ? plan_of(*checkpoint, folder, stored) : stored, plan);
  if (!checkpoint && !plan.is_study() && has_trained_model(plan, folder)) {
    throw InputError("the checkpoints of {} are gone, and starting over would replace its models",
                     shown(folder));
  }

  held.take_over();
  if (checkpoint) {
    for (const fs::path& file : checkpoint->damaged) {
      fs::rename(file, file.string() + ".damaged");
    }
  }
  // All that was worked out from the file's edits is kept too.
  if (settings_yaml(read_settings(plan_yaml(plan), "")) !=
      settings_yaml(read_config((folder / config_file_name).string(), {}).settings)) {
    replace_file(folder / config_file_name, plan_yaml(plan));
  }
  return {.plan = plan,
          .folder = std::move(held),
          .checkpoint = std::move(checkpoint),
          .changes = std::move(changes)};
}

std::optional<RunStart> new_or_resumed_run(const Plan& plan, const fs::path& folder,
                                           Context& context, const Consent& consent) {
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
    start = resumed_run(folder, std::span<const Setting>(), context, consent);
  }
  for (const auto& [key, from, to] : changes) {
    context.warn(fmt::format(
        "{} is {} here but {} in the run, which keeps its own config. `{}` changes that.", key, to,
        from, context.call("resume", folder)));
  }
  return start;
}

}  // namespace c4
