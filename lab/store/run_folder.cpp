#include "lab/store/run_folder.hpp"

#include <algorithm>
#include <cctype>
#include <system_error>

#include "base/clocks.hpp"
#include "base/input_error.hpp"
#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"

namespace c4 {
namespace {

bool was_started(const fs::path& folder) {
  std::error_code unreachable;
  return fs::exists(folder / lock_file_name, unreachable) ||
         fs::exists(folder / summary_file_name, unreachable) ||
         fs::exists(folder / checkpoints_folder_name, unreachable);
}

/// Throws InputError if the run would overwrite anything.
void require_room(const Plan& plan, const fs::path& folder, const Context& context) {
  const std::string out = context.argument("--out");
  if (is_tuning(folder)) {
    throw InputError("{} holds a search; choose another {}", shown(folder), out);
  }
  std::vector<fs::path> paths;
  std::error_code unreachable;
  for (const char* name :
       {config_file_name, summary_file_name, metrics_file_name, model_file_name, report_file_name,
        progress_file_name, first_champion_file_name, checkpoints_folder_name,
        milestones_folder_name, starts_folder_name, opponents_folder_name, latest_file_name}) {
    paths.push_back(folder / name);
  }
  for (const TrainerKind& trainer : trainers().kinds) {
    if (!trainer.file.empty()) {
      paths.push_back(folder / own_file_name(trainer));
    }
  }
  if (plan.is_study()) {
    for (int seed = 0; seed < plan.base.seeds; ++seed) {
      paths.push_back(seed_folder(folder, seed));
    }
  }
  for (const ArmPlan& arm : plan.arms) {
    if (plan.kind == RunKind::experiment && !fs::is_empty(folder / arm.name, unreachable)) {
      paths.push_back(folder / arm.name);
    }
  }
  for (const fs::path& path : paths) {
    if (fs::exists(path, unreachable) && was_started(folder)) {
      throw InputError("{} already holds a run; go on with {}, or choose another {}", shown(folder),
                       context.argument("--resume", "True"), out);
    }
    if (fs::exists(path, unreachable)) {
      throw InputError("a run would replace {}; choose another {}", shown(path), out);
    }
  }
}

/// As its summary lists them, if it is a study and has one.
std::vector<std::string> arms_of_study(const fs::path& folder) try {
  const Json summary = read_json_object(folder / summary_file_name);
  std::vector<std::string> names;
  if (summary.contains("means")) {
    for (const auto& [name, means] : summary["means"].items()) {
      names.push_back(name);
    }
  }
  return names;
} catch (const InputError&) {
  return {};  // a damaged summary must not stand in the way of a resume
}

/// Only a pair of arms makes a seed's folder a run.
std::vector<std::string> first_pair_in(const fs::path& folder, const Plan& study) {
  std::vector<std::string> names;
  for (int seed = 0; seed < study.base.seeds && names.empty(); ++seed) {
    if (const fs::path place = seed_folder(folder, seed); is_run(place)) {
      names = mapped(stored_plan(place).arms, &ArmPlan::name);
    }
  }
  for (const std::string& name : names) {
    if (!has_arm(study.arms, name)) {
      throw InputError("{} has lost the arm {}, which the study began with",
                       shown(folder / config_file_name), name);
    }
  }
  return names;
}

}  // namespace

bool make_folder(const fs::path& folder) {
  std::error_code error;
  const bool is_new = fs::create_directories(folder, error);
  if (error) {
    throw InputError("cannot make a run in {}: {}", shown(folder), error.message());
  }
  return is_new;
}

fs::path make_new_folder(const std::string& run_name) {
  std::string name = run_name.substr(0, 64);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  const std::string stem = fmt::format("runs/{}-{}", name, local_time(0, "%Y%m%d-%H%M%S"));
  fs::path folder = stem;
  for (int attempt = 2; !make_folder(folder); ++attempt) {
    folder = fmt::format("{}-{}", stem, attempt);
  }
  return folder;
}

fs::path seed_folder(const fs::path& folder, int seed) {
  return folder / fmt::format("{}{}", seed_folder_prefix, seed + 1);
}

fs::path round_folder(const fs::path& folder, int round) {
  return folder / fmt::format("round-{}", round + 1);
}

fs::path arm_subfolder(const Plan& plan, const ArmPlan& arm) {
  return plan.kind == RunKind::train ? "" : arm.name;
}

HeldFolder claim_folder(const Plan& plan, const std::optional<fs::path>& wanted,
                        const Context& context) {
  if (wanted) {
    require_room(plan, *wanted, context);
    make_folder(*wanted);
  }
  HeldFolder folder(wanted ? *wanted : make_new_folder(plan.base.name));
  require_room(plan, folder.path(), context);  // another process may have come and gone
  folder.take_over();
  remove_drafts(folder.path(), false);
  replace_file(folder / config_file_name, plan_yaml(plan));
  return folder;
}

void link_first_seed(const Plan& study, const fs::path& folder, Context& context) {
  for (const ArmPlan& arm : study.arms) {
    const fs::path link = folder / arm.name;
    const fs::path target = seed_folder("", 0) / arm.name;
    std::error_code ignored;  // some file systems have no links
    if (fs::read_symlink(link, ignored) == target) {
      continue;
    }
    if (fs::is_symlink(link) || (fs::exists(link) && fs::is_empty(link))) {
      fs::remove(link);
    } else if (fs::exists(link)) {
      fs::path aside = link;
      while (fs::exists(aside)) {
        aside += ".old";
      }
      fs::rename(link, aside);
      context.warn(fmt::format("{} was a copy in place of a link to {}, and is now {}.",
                               shown(link), target.string(), aside.filename().string()));
    }
    fs::create_directory_symlink(target, link, ignored);
  }
}

void refuse_a_runs_own(const fs::path& file) {
  if (!fs::is_regular_file(file)) {
    return;
  }
  const fs::path real = fs::canonical(file);
  const bool is_champion =
      contains(std::array{first_champion_file_name, model_file_name, latest_file_name},
               real.filename().string());
  if ((is_champion && fs::exists(real.parent_path() / config_file_name)) ||
      contains(std::array{milestones_folder_name, starts_folder_name, opponents_folder_name},
               real.parent_path().filename().string())) {
    throw InputError("{} belongs to a run; choose another name", file.string());
  }
}

bool is_run(const fs::path& folder) {
  return was_started(folder) && fs::exists(folder / config_file_name);
}

Plan stored_plan(const fs::path& folder, std::span<const Setting> overrides) {
  ConfigSource source = read_config((folder / config_file_name).string(), overrides);
  source.is_stored = true;
  if (kind_of(source.settings) == RunKind::experiment) {
    source.arms_so_far = arms_of_study(folder);
  }
  Plan plan = make_plan(source, kind_of(source.settings));
  if (plan.is_study() && !plan.is_paired()) {
    plan.first_pair = first_pair_in(folder, plan);
  }
  return plan;
}

bool is_tuning(const fs::path& folder) {
  std::error_code unreachable;
  return fs::exists(folder / search_file_name, unreachable) &&
         fs::exists(round_folder(folder, 0), unreachable);
}

void require_run(const fs::path& folder) {
  if (is_tuning(folder)) {
    throw InputError("{} is a search, and each of its rounds is a study; name one, such as {}",
                     shown(folder), shown(round_folder(folder, 0)));
  }
  if (std::error_code unreachable; !fs::is_regular_file(folder / config_file_name, unreachable)) {
    throw InputError("{} is not a run's folder: it has no {}", shown(folder), config_file_name);
  }
  if (!was_started(folder)) {
    throw InputError("no run was started in {}; for its config, use train or experiment",
                     shown(folder));
  }
}

Json read_json_object(const fs::path& file) {
  if (std::error_code unreachable; !fs::exists(file, unreachable)) {
    return {};
  }
  Json json = Json::parse(read_file(file, 64U << 20U), nullptr, false);
  if (!json.is_object()) {
    throw InputError("{} is damaged; resuming the run writes it again", shown(file));
  }
  return json;
}

std::optional<Model> whole_model(const fs::path& file) {
  try {
    return load_model(file);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool has_whole_models(const Plan& plan, const fs::path& folder) {
  return std::ranges::all_of(plan.arms, [&](const ArmPlan& arm) {
    return whole_model(folder / arm_subfolder(plan, arm) / model_file_name).has_value();
  });
}

bool is_arm_folder(const fs::path& folder) {
  try {
    return read_json_object(folder / summary_file_name).contains("arm");
  } catch (const InputError&) {
    return false;  // a damaged summary must not stand in the way of a resume
  }
}

fs::path whole_run_of(const fs::path& folder) {
  return is_arm_folder(folder) ? fs::canonical(folder).parent_path() : folder;
}

fs::path resumable_run_of(const fs::path& folder) {
  const fs::path seed = fs::canonical(folder).parent_path();
  const bool is_job = seed.filename().string().starts_with(seed_folder_prefix) &&
                      !is_arm_folder(folder) && is_run(seed.parent_path());
  return is_job ? seed.parent_path() : whole_run_of(folder);
}

void remove_drafts(const fs::path& folder, bool is_recursive) {
  std::error_code closed;
  const std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, closed), {});
  for (const fs::directory_entry& entry : entries) {
    if (is_draft(entry)) {
      fs::remove(entry);
    } else if (is_recursive && entry.is_directory(closed) && !entry.is_symlink(closed) &&
               !HeldFolder::is_held(entry)) {
      remove_drafts(entry, true);
    }
  }
}

}  // namespace c4
