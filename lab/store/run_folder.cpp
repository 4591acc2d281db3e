#include "lab/store/run_folder.hpp"

#include <algorithm>
#include <cctype>
#include <system_error>

#include "base/clocks.hpp"
#include "base/input_error.hpp"
#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"
#include "lab/store/metrics_log.hpp"
#include "lab/store/upgrade.hpp"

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
  for (int seed = 0; seed < plan.base.seeds; ++seed) {
    paths.push_back(folder / seed_name(seed));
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

bool is_real_folder(const fs::path& path) {
  std::error_code unreachable;
  return fs::is_directory(fs::symlink_status(path, unreachable));
}

void move_if_present(const fs::path& from, const fs::path& to) {
  if (fs::exists(from) && !fs::exists(to)) {
    fs::rename(from, to);
  }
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

std::string seed_name(int seed) { return fmt::format("{}{}", seed_folder_prefix, seed + 1); }

// Until arrange_first_seed() has been, that seed's files may still be in the run's own folder.
fs::path seed_folder(const Plan& plan, const fs::path& folder, int seed) {
  const bool is_on_top = seed == 0 && !fs::exists(folder / seed_name(0));
  return plan.is_study() && !is_on_top ? seed_name(seed) : "";
}

fs::path job_folder(const Plan& plan, const fs::path& folder, JobId job) {
  if (plan.kind == RunKind::train) {
    return {};
  }
  const std::string& arm = plan.arms[job.arm].name;
  const fs::path inner = seed_folder(plan, folder, job.seed) / arm;
  const bool is_on_top =
      job.seed == 0 && !fs::exists(folder / inner) && is_real_folder(folder / arm);
  return is_on_top ? fs::path(arm) : inner;
}

fs::path round_folder(const fs::path& folder, int round) {
  return folder / fmt::format("round-{}", round + 1);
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

void store_config(const Plan& plan, const fs::path& folder) {
  const fs::path file = folder / config_file_name;
  const std::string yaml = plan_yaml(plan);
  const std::string stored = fs::exists(file) ? read_file(file, 1U << 20U) : "";
  const auto keys = [](const std::string& text) {
    return settings_yaml(read_settings(text, config_file_name));
  };
  if (stored != yaml && (stored.empty() || keys(stored) != keys(yaml))) {
    replace_file(file, yaml);
  }
}

void arrange_first_seed(const Plan& study, const fs::path& folder, Context& context) {
  const fs::path first = folder / seed_name(0);
  make_folder(first);
  for (const char* name : {metrics_file_name, matches_file_name, checkpoints_folder_name}) {
    move_if_present(folder / name, first / name);
  }
  remove_tensorboard_files(folder);
  for (const ArmPlan& arm : study.arms) {
    const fs::path link = folder / arm.name;
    const fs::path target = fs::path(seed_name(0)) / arm.name;
    if (is_real_folder(link) && is_run(link)) {
      move_if_present(link, folder / target);
    }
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

std::optional<BoardSize> board_of_run(const fs::path& folder) {
  const fs::path file = folder / (is_tuning(folder) ? search_file_name : config_file_name);
  std::error_code unreachable;
  return fs::is_regular_file(file, unreachable)
             ? std::optional(board_of(read_config(file.string())))
             : std::nullopt;
}

Plan stored_plan(const fs::path& folder, std::span<const Setting> overrides) {
  ConfigSource source = read_config((folder / config_file_name).string(), overrides);
  source.is_stored = true;
  const Json summary = summary_if_whole(folder);
  for (const Json means = summary.contains("means") ? summary["means"] : Json();
       const auto& arm : means.items()) {
    source.arms_so_far.push_back(arm.key());
  }
  upgrade_config(source, folder);
  return make_plan(source, kind_of(source.settings));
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

Json read_summary(const fs::path& folder) {
  const fs::path file = folder / summary_file_name;
  Json json = read_json_object(file);
  if (json.is_null()) {
    return json;
  }
  const Json version = json.value("format_version", Json());
  if (version.is_null()) {
    throw InputError("{} is not a run's summary", shown(file));
  }
  if (version != 1 && version != run_format_version) {
    throw InputError(
        "{} has format version {}, and this c4lab reads up to version {}; update c4lab",
        shown(folder), version.dump(), run_format_version);
  }
  try {
    upgrade_summary(json, folder);
    json.contains("trainer") ? from_record<ArmSummary>(json) : from_record<RunState>(json);
  } catch (const std::exception&) {
    throw InputError("{} is damaged; resuming the run writes it again", shown(file));
  }
  return json;
}

Json summary_if_whole(const fs::path& folder) try {
  return read_summary(folder);
} catch (const InputError&) {
  return {};
}

fs::path whole_run_of(const fs::path& folder) try {
  std::error_code missing;
  const fs::path own = fs::canonical(folder, missing);
  for (const fs::path& seed : {own, own.parent_path()}) {
    if (seed.filename().string().starts_with(seed_folder_prefix) && is_run(seed.parent_path())) {
      return seed.parent_path();
    }
  }
  const bool is_arm =
      is_run(own.parent_path()) && stored_plan(own.parent_path()).has_rival(own.filename());
  return is_arm ? own.parent_path() : folder;
} catch (const InputError&) {
  return folder;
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
