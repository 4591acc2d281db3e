#include "lab/config/plan.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/ranges.h>

#include "base/files.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "lab/config/draft.hpp"
#include "lab/config/presets.hpp"

namespace c4 {
namespace {

constexpr std::string_view arms_prefix = "arms.";

/// The NAME of `arms.NAME.KEY`, or nothing.
std::string arm_of(const Setting& setting) {
  if (!setting.key.starts_with(arms_prefix)) {
    return "";
  }
  const std::string rest = setting.key.substr(arms_prefix.size());
  return rest.substr(0, rest.find('.'));
}

void check_arm_name(const std::string& name, const Setting& setting) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  if (name.size() > 64 || name.starts_with('-') || !std::ranges::all_of(name, fits)) {
    throw InputError("{}: the arm name {} must be up to 64 letters, digits, _ or -", setting.where,
                     quote(name));
  }
  if (name == "inconclusive" || name == "checkpoints" || name.starts_with("seed-")) {
    throw InputError("{}: the arm name {} is reserved", setting.where, quote(name));
  }
}

std::vector<std::string> arm_names(std::span<const Setting> settings) {
  std::vector<std::string> names;
  std::string where;
  for (const Setting& setting : settings) {
    const std::string name = arm_of(setting);
    if (!name.empty() && std::ranges::count(names, name) == 0) {
      check_arm_name(name, setting);
      names.push_back(name);
      where = setting.where;
    }
  }
  if (names.size() == 2) {
    return names;
  }
  if (!std::ranges::all_of(
          names, [](const std::string& name) { return trainer_names.find(name).has_value(); })) {
    throw InputError("{}: an experiment has two arms, and this one has {}: {}", where, names.size(),
                     fmt::join(names, ", "));
  }
  return {"normal", "genetic"};
}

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
  const auto arm = std::ranges::find_if(
      settings, [](const Setting& setting) { return !arm_of(setting).empty(); });
  const auto trainer = std::ranges::find(settings, "trainer", &Setting::key);
  if (kind == RunKind::train && arm != settings.end()) {
    throw InputError("{}: a config with arms is for `c4lab experiment`", arm->where);
  }
  if (kind == RunKind::experiment && arm == settings.end() && trainer != settings.end()) {
    throw InputError("{}: a config with a trainer and no arms is for `c4lab train`",
                     trainer->where);
  }
}

/// Genetic keys that no trainer reads are almost surely a `trainer` left out.
void check_genetic_keys_are_used(const Plan& plan, std::span<const Setting> settings) {
  const auto own_key = [](const Setting& setting) {
    const std::size_t prefix =
        arm_of(setting).empty() ? 0 : arms_prefix.size() + arm_of(setting).size() + 1;
    return setting.key.substr(std::min(prefix, setting.key.size()));
  };
  const auto genetic = std::ranges::find_if(
      settings, [&](const Setting& setting) { return own_key(setting).starts_with("genetic."); });
  if (genetic != settings.end() && std::ranges::count(settings, "trainer", own_key) == 0 &&
      std::ranges::none_of(plan.arms, &Config::is_genetic, &ArmPlan::config)) {
    throw InputError("{}: {} is set, but nothing here trains genetically; add `trainer: genetic`",
                     genetic->where, genetic->key);
  }
}

ArmPlan plan_arm(const std::string& name, Draft draft, std::span<const Setting> settings) {
  draft.config().trainer = trainer_names.find(lower_case(name)).value_or(draft.config().trainer);
  for (const Setting& setting : settings) {
    if (arm_of(setting) == name) {
      draft.apply(setting, fmt::format("{}{}.", arms_prefix, name));
    }
  }
  return {.name = name, .config = draft.checked()};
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
  const auto is_an_arms = [](const Setting& setting) { return !arm_of(setting).empty(); };
  return std::ranges::any_of(settings, is_an_arms) ? RunKind::experiment : RunKind::train;
}

ConfigSource read_config(const std::string& file_or_preset,
                         std::span<const std::string> overrides) {
  const std::filesystem::path path(file_or_preset);
  ConfigSource source{.name = path.stem().string()};
  std::error_code unreachable;
  const bool is_file = presets().contains(file_or_preset)
                           ? std::filesystem::is_regular_file(path, unreachable)
                           : std::filesystem::exists(path, unreachable);
  source.settings = is_file
                        ? read_settings(read_file(path, 1U << 20U), file_or_preset)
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
    if (arm_of(setting).empty()) {
      base.apply(setting);
    }
  }
  if (!base.has("name") && !source.name.empty()) {
    base.apply({.key = "name", .values = {source.name}, .where = "the config's file name"});
  }
  base.settle_schedule();
  check_kind(settings, kind);

  Plan plan{.kind = kind, .base = base.completed()};
  if (kind == RunKind::train && plan.base.seeds > 1) {
    base.refuse({"seeds"}, "this is for an experiment; to train again, change `seed`");
  }
  if (kind == RunKind::train) {
    plan.arms = {
        {.name = std::string(trainer_names.of(plan.base.trainer)), .config = base.checked()}};
    check_genetic_keys_are_used(plan, settings);
    return plan;
  }
  const std::vector<std::string> names = arm_names(source.settings);
  for (const Setting& setting : source.overrides) {
    if (const std::string name = arm_of(setting);
        !name.empty() && std::ranges::count(names, name) == 0) {
      throw InputError("--set: there is no arm {}; the arms are {}", quote(name),
                       fmt::join(names, " and "));
    }
  }
  for (const Setting& setting : source.overrides) {
    if (std::ranges::all_of(names, [&](const std::string& name) {
          const std::string own = fmt::format("{}{}.{}", arms_prefix, name, setting.key);
          return std::ranges::count(settings, own, &Setting::key) > 0;
        })) {
      throw InputError(
          "--set: each arm has its own {0}, so this would do nothing; set arms.NAME.{0}",
          setting.key);
    }
  }
  for (const std::string& name : names) {
    plan.arms.push_back(plan_arm(name, base, settings));
  }
  check_genetic_keys_are_used(plan, settings);
  return plan;
}

Plan read_plan(const std::string& yaml, std::string_view source) {
  const std::vector<Setting> settings = read_settings(yaml, source);
  return make_plan({.settings = settings}, kind_of(settings));
}

}  // namespace c4
