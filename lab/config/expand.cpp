#include "lab/config/expand.hpp"

namespace c4 {
namespace {

constexpr std::string_view arms_prefix = "arms.";
constexpr std::string_view sweep_prefix = "sweep.";

void check_arm_name(const std::string& name, std::string_view where) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  if (name.size() > longest_arm_name || name.starts_with('-') || !std::ranges::all_of(name, fits)) {
    throw InputError("{}: the arm name {} must be up to {} letters, digits, _ or -", where,
                     quote(name), longest_arm_name);
  }
  if (name == "inconclusive" || name == checkpoints_folder_name ||
      name.starts_with(seed_folder_prefix)) {
    throw InputError("{}: the arm name {} is reserved", where, quote(name));
  }
}

bool is_sweep(const Setting& setting) { return (own_key(setting) + '.').starts_with(sweep_prefix); }

/// Whether it is under `arms` or `sweep`, and so not for all arms alike.
bool makes_arms(const Setting& setting) { return !arm_of(setting).empty() || is_sweep(setting); }

/// A budget among the overrides replaces the config's, whichever limits each of them names.
std::vector<Setting> merged_settings(const ConfigSource& source) {
  const auto is_budget = [](const Setting& setting) {
    return setting.key == "budget.time" || setting.key == "budget.cpu" ||
           setting.key == "budget.games";
  };
  std::vector<Setting> settings = source.settings;
  if (std::ranges::any_of(source.overrides, is_budget)) {
    std::erase_if(settings, is_budget);
  }
  append(settings, source.overrides);
  return settings;
}

void check_kind(std::span<const Setting> settings, RunKind kind) {
  const auto arm = std::ranges::find_if(settings, makes_arms);
  const auto trainer = std::ranges::find(settings, "trainer", &Setting::key);
  if (kind == RunKind::train && arm != settings.end()) {
    throw InputError("{}: a config with arms or a sweep is for `experiment`, not `train`",
                     arm->where);
  }
  if (kind == RunKind::experiment && arm == settings.end() && trainer != settings.end()) {
    throw InputError("{}: a config with a trainer and no arms is for `train`, not `experiment`",
                     trainer->where);
  }
}

/// The given names, and then those of any other arms that the settings have.
std::vector<std::string> with_new_arms(std::vector<std::string> names,
                                       std::span<const Setting> settings) {
  for (const Setting& setting : settings) {
    const std::string name = arm_of(setting);
    if (!name.empty() && !contains(names, name)) {
      check_arm_name(name, setting.where);
      names.push_back(name);
    }
    if (names.size() > max_arms) {
      throw InputError("{}: an experiment may have {} arms", setting.where, max_arms);
    }
  }
  return names;
}

/// A family is an arm as the config names it, before any sweep makes variants of it. A sweep with
/// no arms starts from one that has no name.
std::vector<std::string> family_names(std::span<const Setting> in_file,
                                      std::span<const Setting> settings) {
  std::vector<std::string> names = with_new_arms({}, in_file);
  const auto sweeps_all = [](const Setting& one) { return is_sweep(one) && arm_of(one).empty(); };
  if (names.empty() && std::ranges::any_of(settings, sweeps_all)) {
    return {""};
  }
  if (names.empty() || (names.size() == 1 && trainers().find(names[0]) != nullptr)) {
    // The first trainer meets the one that is named, or else the second.
    const std::vector<std::string_view> all = trainers().names();
    return {std::string(all[0]),
            names.empty() || names[0] == all[0] ? std::string(all[1]) : names[0]};
  }
  return names;
}

/// A swept trainer outranks the arm's own, and that outranks the shared one.
std::string trainer_of(const ArmOutline& arm, std::span<const Setting> shared) {
  std::string trainer(Config().trainer);
  const auto take_from = [&](std::span<const Setting> settings) {
    for (const Setting& setting : settings) {
      if (own_key(setting) == "trainer" && !setting.values.empty()) {
        trainer = lower_case(trimmed(setting.values.front()));
        trainer = trainer.find('#') == std::string::npos ? trainer : user_trainer_name;
      }
    }
  };
  take_from(shared);
  take_from(arm.own);
  take_from(arm.swept);
  return trainer;
}

/// The family with its own keys. One that is named after a trainer has that trainer.
ArmOutline before_sweeps(const std::string& family, std::span<const Setting> settings) {
  ArmOutline arm{.family = family};
  if (trainers().find(lower_case(family)) != nullptr) {
    arm.own.push_back(
        {.key = fmt::format("{}{}.trainer", arms_prefix, family), .values = {family}});
  }
  std::ranges::copy_if(settings, std::back_inserter(arm.own), [&](const Setting& setting) {
    return !family.empty() && arm_of(setting) == family && !is_sweep(setting);
  });
  return arm;
}

/// A sweep of one trainer's key passes over a family that has another trainer.
std::vector<ArmOutline> variants_of(const std::string& family, std::span<const Setting> settings,
                                    std::span<const Setting> shared) {
  std::vector variants{before_sweeps(family, settings)};
  for (const Setting& values : lists_under("sweep", family, settings)) {
    const TrainerKind* owner = trainer_that_owns(values.key);
    const auto has_the_trainer = [&](const ArmOutline& arm) {
      const std::string its = trainer_of(arm, shared);
      // Resolving names the fault of an unknown one.
      return its == owner->name || (its != user_trainer_name && trainers().find(its) == nullptr);
    };
    const std::string own = fmt::format("{}{}.{}{}", arms_prefix, family, sweep_prefix, values.key);
    if (owner == nullptr || family.empty() || std::ranges::any_of(variants, has_the_trainer)) {
      variants = sweep(variants, values);
    } else if (contains(settings, own, &Setting::key)) {
      throw InputError("{}: {} does not train {}; add `trainer: {}`", values.where, family,
                       owner->manner, owner->name);
    }
  }
  name_variants(variants);
  return variants;
}

/// Refuses an override for an arm that is not there, or of a key that every arm sets itself.
void check_overrides(std::span<const std::string> families, std::span<const Setting> settings,
                     std::span<const Setting> overrides) {
  for (const Setting& setting : overrides) {
    if (const std::string name = arm_of(setting); !name.empty() && !contains(families, name)) {
      throw InputError("{}: there is no arm {}; the arms are {}", setting.where, quote(name),
                       families.front().empty() ? "made by the sweep"
                                                : fmt::to_string(fmt::join(families, ", ")));
    }
    if (std::ranges::all_of(families, [&](const std::string& name) {
          const std::string own = fmt::format("{}{}.{}", arms_prefix, name, setting.key);
          return contains(settings, own, &Setting::key) ||
                 contains(lists_under("sweep", name, settings), setting.key, &Setting::key);
        })) {
      throw InputError("{1}: each arm has its own {0}, so this would do nothing; set arms.NAME.{0}",
                       setting.key, setting.where);
    }
  }
}

/// Refuses a new arm whose name is nearly a known one, since a typing slip could cost weeks.
void check_new_arm(const std::string& name, std::span<const std::string> known,
                   std::span<const Setting> overrides) {
  const auto letters = [](std::string text) {
    std::erase_if(text, [](unsigned char c) { return std::isdigit(c) != 0; });
    return text;
  };
  const std::string trainer = fmt::format("{}{}.trainer", arms_prefix, name);
  for (const std::string& other : known) {
    const bool is_close = other.size() >= 6 && !name.starts_with(other) &&
                          letters(name) != letters(other) && edit_distance(name, other) <= 2 &&
                          name.front() == other.front();
    if (is_close && !contains(overrides, trainer, &Setting::key)) {
      throw InputError("{}: there is no arm {}, but there is {}; to add a new one, also set {}",
                       overrides.back().where, quote(name), other, trainer);
    }
  }
}

}  // namespace

std::string arm_of(const Setting& setting) {
  if (!setting.key.starts_with(arms_prefix)) {
    return "";
  }
  const std::string rest = setting.key.substr(arms_prefix.size());
  return rest.substr(0, rest.find('.'));
}

std::string own_key(const Setting& setting) {
  const std::string arm = arm_of(setting);
  const std::size_t prefix = arm.empty() ? 0 : arms_prefix.size() + arm.size() + 1;
  return setting.key.substr(std::min(prefix, setting.key.size()));
}

std::string plain_key(const Setting& setting) {
  const std::string key = own_key(setting);
  return key.substr(key.starts_with(sweep_prefix) ? sweep_prefix.size() : 0);
}

std::vector<Setting> lists_under(const std::string& section, const std::string& arm,
                                 std::span<const Setting> settings) {
  std::vector<Setting> lists;
  for (const std::string& owner : {std::string(), arm}) {
    for (Setting setting : settings) {
      const std::string key = own_key(setting);
      const bool is_listed = (key + '.').starts_with(section + '.');
      // An arm's own value takes the place of a shared list, and a shared value of none.
      if (arm_of(setting) == owner && (is_listed || !owner.empty())) {
        setting.key = key.substr(is_listed ? std::min(key.size(), section.size() + 1) : 0);
        std::erase_if(lists, [&](const Setting& earlier) { return earlier.key == setting.key; });
        if (is_listed) {
          lists.push_back(setting);
        }
      }
    }
  }
  return lists;
}

RunKind kind_of(std::span<const Setting> settings) {
  return std::ranges::any_of(settings, makes_arms) ? RunKind::experiment : RunKind::train;
}

Outline expand(const ConfigSource& source, RunKind kind) {
  const std::vector<Setting> settings = merged_settings(source);
  check_kind(settings, kind);
  Outline outline{.kind = kind, .settings = settings};
  for (const Setting& setting : settings) {
    if (makes_arms(setting)) {
      outline.where = setting.where;
    } else {
      outline.shared.push_back(setting);
    }
  }
  if (!contains(settings, "name", &Setting::key) && !source.name.empty()) {
    outline.shared.push_back(
        {.key = "name", .values = {source.name}, .where = "the config's file name"});
  }
  if (kind == RunKind::train) {
    return outline;
  }

  const std::span<const Setting> overrides = source.overrides;
  const std::vector<std::string> in_file =
      family_names(std::span(settings).first(settings.size() - overrides.size()), settings);
  const std::vector<std::string> families =
      source.is_stored ? with_new_arms(in_file, overrides) : in_file;
  check_overrides(families, settings, overrides);
  for (std::size_t i = 0; i < families.size() && outline.arms.size() <= max_arms; ++i) {
    const bool is_added = i >= in_file.size() || (!source.arms_so_far.empty() &&
                                                  !contains(source.arms_so_far, families[i]));
    if (i >= in_file.size()) {
      check_new_arm(families[i], in_file, overrides);
    }
    for (const ArmOutline& variant : variants_of(families[i], settings, outline.shared)) {
      outline.arms.emplace_back(variant).is_added = is_added;
    }
  }
  return outline;
}

}  // namespace c4
