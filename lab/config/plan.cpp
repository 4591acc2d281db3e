#include "lab/config/plan.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/ranges.h>

#include "base/files.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "lab/config/arms.hpp"
#include "lab/config/gpu_objection.hpp"
#include "lab/config/presets.hpp"
#include "lab/config/sweep.hpp"
#include "lab/store/players.hpp"

namespace c4 {
namespace {

/// A budget given with `--set` replaces the config's, whichever limits each of them names.
std::vector<Setting> merged_settings(const ConfigSource& source) {
  const auto is_budget = [](const Setting& setting) {
    return setting.key == "budget.time" || setting.key == "budget.cpu" ||
           setting.key == "budget.games";
  };
  std::vector<Setting> settings = source.settings;
  if (std::ranges::any_of(source.overrides, is_budget)) {
    std::erase_if(settings, is_budget);
  }
  settings.insert(settings.end(), source.overrides.begin(), source.overrides.end());
  return settings;
}

void check_kind(std::span<const Setting> settings, RunKind kind) {
  const auto arm = std::ranges::find_if(settings, makes_arms);
  const auto trainer = std::ranges::find(settings, "trainer", &Setting::key);
  if (kind == RunKind::train && arm != settings.end()) {
    throw InputError("{}: a config with arms or a sweep is for `c4lab experiment`", arm->where);
  }
  if (kind == RunKind::experiment && arm == settings.end() && trainer != settings.end()) {
    throw InputError("{}: a config with a trainer and no arms is for `c4lab train`",
                     trainer->where);
  }
}

/// Keys of a trainer that no arm has are almost surely a `trainer` left out.
void check_trainer_keys_are_used(const Plan& plan, std::span<const Setting> settings) {
  if (std::ranges::count(settings, "trainer", own_key) > 0) {
    return;
  }
  for (const Setting& setting : settings) {
    const std::string key = own_key(setting);
    const TrainerKind* owner =
        trainer_that_owns(key.substr(key.starts_with(sweep_prefix) ? sweep_prefix.size() : 0));
    if (owner != nullptr && key.find('.') != std::string::npos &&
        std::ranges::none_of(
            plan.arms, [&](const ArmPlan& arm) { return arm.config.trainer == owner->name; })) {
      throw InputError("{}: {} is set, but nothing here trains {}; add `trainer: {}`",
                       setting.where, setting.key, owner->manner, owner->name);
    }
  }
}

/// Each player is read once, however many arms name it.
CheckPlayer player_check(const ConfigSource& source, RunKind kind) {
  return [&source, kind, checked = std::set<std::string>()](const Draft& draft,
                                                            const std::string& name) mutable {
    try {
      if (!source.is_stored && checked.insert(name).second) {
        parse_player(name);
      }
    } catch (const InputError& error) {
      if (name.find('=') < name.find(':')) {
        draft.refuse(
            {"compare.against"},
            fmt::format("{} is only an option; in a list, a player with several needs quotes",
                        quote(name)));
      }
      draft.refuse({"compare.against"},
                   kind == RunKind::train
                       ? error.what()
                       : fmt::format("there is no arm {}, and as a {}", quote(name), error.what()));
    }
  };
}

Plan plan_training(const Draft& draft, const CheckPlayer& check) {
  const Config config = draft.checked();
  if (config.seeds > 1) {
    draft.refuse({"seeds"}, "this is for an experiment; to train again, change `seed`");
  }
  if (config.budget_times != 1) {
    draft.refuse({"budget.times"}, "this is for the arms of an experiment");
  }
  for (const std::string& name : config.against) {
    check(draft, name);
  }
  return training_plan(config);
}

Plan plan_experiment(const Draft& base, std::span<const Setting> settings,
                     const ConfigSource& source, const CheckPlayer& check) {
  Plan plan{.kind = RunKind::experiment,
            .base = base.completed(),
            .arms = plan_arms(base, settings, source.overrides, source.is_stored, check)};
  share_objections(plan.arms);
  // Each arm has its own now, in which a sweep's names are spelt out. Only what all have is shared.
  const std::vector<std::string>& first = plan.arms.front().config.against;
  const bool is_shared = std::ranges::all_of(
      plan.arms, [&](const ArmPlan& arm) { return arm.config.against == first; });
  plan.base.against = is_shared ? first : std::vector<std::string>();
  return plan;
}

}  // namespace

const std::string& preset_text(const std::string& name) {
  if (!presets().contains(name)) {
    std::vector<std::string> names;
    for (const auto& preset : presets()) {
      names.push_back(preset.first);
    }
    throw InputError("there is no config {:?}; the presets are: {}", name, fmt::join(names, ", "));
  }
  return presets().at(name);
}

RunKind kind_of(std::span<const Setting> settings) {
  return std::ranges::any_of(settings, makes_arms) ? RunKind::experiment : RunKind::train;
}

ConfigSource read_config(const std::string& file_or_preset,
                         std::span<const std::string> overrides) {
  const std::filesystem::path path(file_or_preset);
  ConfigSource source{.name = path.stem().string()};
  std::error_code unreachable;
  const bool is_file = presets().contains(file_or_preset)
                           ? std::filesystem::is_regular_file(path, unreachable)
                           : std::filesystem::exists(path, unreachable);
  source.is_preset = !is_file;
  source.settings = is_file
                        ? read_settings(read_file(path, 1U << 20U), shown(path))
                        : read_settings(preset_text(file_or_preset), "preset " + file_or_preset);
  for (const std::string& assignment : overrides) {
    std::ranges::move(read_override(assignment), std::back_inserter(source.overrides));
  }
  return source;
}

Plan make_plan(const ConfigSource& source, RunKind kind) {
  const std::vector<Setting> settings = merged_settings(source);
  Draft base;
  for (const Setting& setting : settings) {
    if (!makes_arms(setting)) {
      base.apply(setting);
    }
  }
  if (!base.has("name") && !source.name.empty()) {
    base.apply({.key = "name", .values = {source.name}, .where = "the config's file name"});
  }
  base.settle_schedule();
  check_kind(settings, kind);

  const CheckPlayer check = player_check(source, kind);
  Plan plan = kind == RunKind::train ? plan_training(base, check)
                                     : plan_experiment(base, settings, source, check);
  check_trainer_keys_are_used(plan, settings);
  return plan;
}

Plan read_plan(const std::string& yaml, std::string_view source) {
  const std::vector<Setting> settings = read_settings(yaml, source);
  return make_plan({.settings = settings, .is_stored = true}, kind_of(settings));
}

}  // namespace c4
