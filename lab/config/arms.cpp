#include "lab/config/arms.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/ranges.h>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/config/sweep.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

constexpr std::string_view arms_prefix = "arms.";
constexpr std::size_t max_comparisons = 2000;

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

/// These names, and then the others that the settings have.
std::vector<std::string> with_new_arms(std::vector<std::string> names,
                                       std::span<const Setting> settings) {
  for (const Setting& setting : settings) {
    const std::string name = arm_of(setting);
    if (!name.empty() && std::ranges::count(names, name) == 0) {
      check_arm_name(name, setting.where);
      names.push_back(name);
    }
    if (names.size() > max_arms) {
      throw InputError("{}: an experiment may have {} arms", setting.where, max_arms);
    }
  }
  return names;
}

/// The arms before any sweep. A sweep with no arms starts from one that has no name.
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

/// An arm's own value or sweep outranks a shared sweep, and a later sweep an earlier one.
std::vector<Setting> sweeps_for(const std::string& family, std::span<const Setting> settings) {
  std::vector<Setting> sweeps;
  for (const std::string& owner : {std::string(), family}) {
    for (Setting setting : settings) {
      if (arm_of(setting) != owner || (owner.empty() && !is_sweep(setting))) {
        continue;
      }
      const bool is_listed = is_sweep(setting);
      setting.key = (own_key(setting) + (own_key(setting) == "sweep" ? "." : ""))
                        .substr(is_listed ? sweep_prefix.size() : 0);
      std::erase_if(sweeps, [&](const Setting& earlier) { return earlier.key == setting.key; });
      if (is_listed) {
        sweeps.push_back(std::move(setting));
      }
    }
  }
  return sweeps;
}

std::vector<Variant> variants_of(const std::string& family, Draft draft,
                                 std::span<const Setting> settings) {
  if (const TrainerKind* namesake = trainers().find(lower_case(family))) {
    draft.config().trainer = namesake->name;
  }
  for (const Setting& setting : settings) {
    if (!family.empty() && arm_of(setting) == family && !is_sweep(setting)) {
      draft.apply(setting, fmt::format("{}{}.", arms_prefix, family));
    }
  }
  std::vector<Variant> variants{{.family = family, .draft = std::move(draft)}};
  for (const Setting& values : sweeps_for(family, settings)) {
    const TrainerKind* owner = trainer_that_owns(values.key);
    const bool is_idle =
        owner != nullptr && !family.empty() && std::ranges::none_of(variants, [&](Variant& one) {
          return one.draft.config().trainer == owner->name;
        });
    const std::string own = fmt::format("{}{}.{}{}", arms_prefix, family, sweep_prefix, values.key);
    if (is_idle && std::ranges::count(settings, own, &Setting::key) > 0) {
      throw InputError("{}: {} does not train {}; add `trainer: {}`", values.where, family,
                       owner->manner, owner->name);
    }
    if (!is_idle) {
      variants = sweep(variants, values);
    }
  }
  name_variants(variants);
  return variants;
}

/// A family's name stands for those of its variants that agree with this one. Any other name is
/// left for a player.
std::vector<std::string> opponents_of(const Variant& own, std::span<const std::string> wanted,
                                      std::span<const Variant> all, const CheckPlayer& check) {
  std::vector<std::string> names;
  for (const std::string& name : wanted) {
    bool is_arm = false;
    for (const Variant& other : all) {
      is_arm |= other.name == name || other.family == name;
      if (other.name != own.name &&
          (other.name == name || (other.family == name && own.agrees_with(other)))) {
        names.push_back(other.name);
      }
    }
    if (!is_arm) {
      check(own.draft, name);
      names.push_back(name);
    }
  }
  return names;
}

void check_overrides(std::span<const std::string> families, std::span<const Setting> settings,
                     std::span<const Setting> overrides) {
  for (const Setting& setting : overrides) {
    if (const std::string name = arm_of(setting);
        !name.empty() && std::ranges::count(families, name) == 0) {
      throw InputError("--set: there is no arm {}; the arms are {}", quote(name),
                       families.front().empty() ? "made by the sweep"
                                                : fmt::to_string(fmt::join(families, ", ")));
    }
    if (std::ranges::all_of(families, [&](const std::string& name) {
          const std::string own = fmt::format("{}{}.{}", arms_prefix, name, setting.key);
          return std::ranges::count(settings, own, &Setting::key) > 0 ||
                 std::ranges::count(sweeps_for(name, settings), setting.key, &Setting::key) > 0;
        })) {
      throw InputError(
          "--set: each arm has its own {0}, so this would do nothing; set arms.NAME.{0}",
          setting.key);
    }
  }
}

/// A slip of the finger must not add an arm, and so weeks, to a study.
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
    if (is_close && std::ranges::count(overrides, trainer, &Setting::key) == 0) {
      throw InputError("--set: there is no arm {}, but there is {}; to add a new one, also set {}",
                       quote(name), other, trainer);
    }
  }
}

void check_arms(const std::vector<ArmPlan>& arms, std::string_view where) {
  if (arms.size() < 2 || arms.size() > max_arms) {
    throw InputError("{}: an experiment has from 2 to {} arms, and this one has {}", where,
                     max_arms, arms.size());
  }
  std::set<std::string> names;
  for (const ArmPlan& arm : arms) {
    if (!names.insert(arm.name).second) {
      throw InputError("{}: two arms are named {}", where, quote(arm.name));
    }
  }
  if (const std::size_t count = compared_arms(arms).size(); count > max_comparisons) {
    throw InputError("{}: {} pass the limit of {}; choose fewer with compare.against", where,
                     counted(count, "comparison"), with_commas(max_comparisons));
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

bool makes_arms(const Setting& setting) { return !arm_of(setting).empty() || is_sweep(setting); }

std::vector<ArmPlan> plan_arms(const Draft& base, std::span<const Setting> settings,
                               std::span<const Setting> overrides, bool is_stored,
                               const CheckPlayer& check) {
  const std::vector<std::string> in_file =
      family_names(settings.first(settings.size() - overrides.size()), settings);
  const std::vector<std::string> families = is_stored ? with_new_arms(in_file, overrides) : in_file;
  check_overrides(families, settings, overrides);
  for (const std::string& name : std::span(families).subspan(in_file.size())) {
    check_new_arm(name, in_file, overrides);
  }
  std::vector<Variant> variants;
  for (std::size_t i = 0; i < families.size() && variants.size() <= max_arms; ++i) {
    std::ranges::move(
        variants_of(families[i], i < in_file.size() ? base : base.without_defaults(), settings),
        std::back_inserter(variants));
  }
  std::vector<ArmPlan> arms;
  for (const Variant& variant : variants) {
    Config config = variant.draft.checked();
    const bool names_some = !config.against.empty();
    config.against = opponents_of(variant, config.against, variants, check);
    if (config.against.empty() &&
        std::ranges::count(settings,
                           fmt::format("{}{}.compare.against", arms_prefix, variant.family),
                           &Setting::key) > 0 &&
        names_some) {
      variant.draft.refuse({"compare.against"}, "this names no other arm");
    }
    if (variants.size() == 2) {  // they meet in any case
      std::erase(config.against, variants[0].name);
      std::erase(config.against, variants[1].name);
    }
    arms.push_back({.name = variant.name, .config = std::move(config)});
  }
  const auto last = std::ranges::find_if(settings | std::views::reverse, makes_arms);
  check_arms(arms, last.base() == settings.begin() ? "" : last->where);
  return arms;
}

}  // namespace c4
