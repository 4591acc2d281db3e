#include "lab/config/idle_keys.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "lab/config/options.hpp"

namespace c4 {
namespace {

/// A sweep puts the name of an arm in front of those of its variants.
bool is_for(const Setting& setting, const ArmPlan& arm, const Plan& plan) {
  const std::string owner = arm_of(setting);
  return owner.empty() || arm.name == owner ||
         (!has_arm(plan.arms, owner) && arm.name.starts_with(owner + '-'));
}

/// Empty if an arm that the setting is for uses it.
std::string idle_warning(const Setting& setting, const Plan& plan) {
  const Option* option = find_option(plain_key(setting));
  if (option == nullptr) {
    return "";
  }
  const Need* furthest = nullptr;  // the most telling cause is that of the arm that came nearest
  std::string cause;
  for (const ArmPlan& arm : plan.arms) {
    if (!is_for(setting, arm, plan)) {
      continue;
    }
    const auto unmet = std::ranges::find_if(
        option->needs, [&](const Need& need) { return !need.unmet_by(arm.config).empty(); });
    if (unmet == option->needs.end()) {
      return "";
    }
    if (furthest == nullptr || &*unmet > furthest) {
      furthest = &*unmet;
      cause = fmt::format("{} {}. It needs {}.", setting.key, why_idle(*option, arm.config),
                          unmet->text);
    }
  }
  return cause;
}

bool gives_way_to_a_model(const Setting& setting, const Plan& plan) {
  const Option* option = find_option(setting.key);
  const auto is_overruled = [&](const KindEntry& kind) {
    return std::ranges::any_of(kind.keys->defaults_from_a_model, [&](const auto& gentler) {
      return gentler.first == setting.key && gentler.second != setting.values.at(0) &&
             std::ranges::any_of(plan.arms, [&](const ArmPlan& arm) {
               return arm.config.of<NetworkSource>().from &&
                      option->write(arm.config) == gentler.second;
             });
    });
  };
  return std::ranges::any_of(all_kinds(), is_overruled);
}

/// Equal for arms that train in the same way.
std::string method_of(const Config& config, const Options& options) {
  std::string method;
  for (const Option& option : options) {
    if (option.key != "compare.against" && why_idle(option, config).empty()) {
      method += option.write(config);
    }
    method += '\n';
  }
  return method;
}

}  // namespace

std::string why_idle(const Option& option, const Config& config) {
  for (const Need& need : option.needs) {
    if (const std::string key = need.unmet_by(config); !key.empty()) {
      return fmt::format(
          "does nothing, since {} is {}", key,
          key == "trainer" ? bare_name(config.trainer_name()) : option_named(key).write(config));
    }
  }
  return "";
}

std::vector<std::string> idle_key_warnings(const ConfigSource& source, const Plan& plan) {
  std::vector<Setting> settings;
  if (!source.is_preset && !is_resolved(source.settings)) {
    settings = source.settings;
  }
  append(settings, source.overrides);
  // An anchor gives one line to many arms, and it is enough if one of them uses it.
  const auto line_of = [](const Setting& setting) {
    return std::tuple(setting.where, own_key(setting), setting.values);
  };
  std::set<decltype(line_of({}))> settled;
  for (const Setting& setting : settings) {
    if (idle_warning(setting, plan).empty()) {
      settled.insert(line_of(setting));
    }
  }
  std::vector<std::string> warnings;
  if (!source.tuning.empty() && !source.is_preset) {
    warnings.push_back(fmt::format("{}: the keys under tune do nothing here. They are for `tune`.",
                                   source.tuning.front().where));
  }
  for (const Setting& setting : settings) {
    if (setting.is_in_a_preset && !contains(source.overrides, setting.key, &Setting::key) &&
        gives_way_to_a_model(setting, plan)) {
      warnings.push_back(fmt::format(
          "{}: {} has the preset's value for an untrained network, so with network.from a gentler "
          "one takes its place. To choose your own, change it.",
          setting.where, setting.key));
    }
    if (settled.insert(line_of(setting)).second) {
      warnings.push_back(fmt::format("{}: {}", setting.where, idle_warning(setting, plan)));
    }
  }
  return warnings;
}

std::vector<std::string> idle_key_warnings(std::span<const Change> changes, const Plan& plan) {
  std::vector warnings = mapped(
      changes, [&](const Change& change) { return idle_warning({.key = change.key}, plan); });
  std::erase(warnings, "");
  return warnings;
}

std::vector<std::string> idle_difference_caveats(std::span<const ArmPlan> arms) {
  std::map<std::string, const ArmPlan*> first_of_method;
  std::map<std::string, std::vector<std::string>> arms_by_cause;
  const Options options = options_of(arms);
  for (const ArmPlan& arm : arms) {
    const ArmPlan& first =
        *first_of_method.emplace(method_of(arm.config, options), &arm).first->second;
    for (const Option& option : options) {
      const std::string why = why_idle(option, arm.config);
      if (why.empty() || option.write(arm.config) == option.write(first.config)) {
        continue;
      }
      std::vector<std::string>& names = arms_by_cause[fmt::format("{} {}", option.key, why)];
      if (!contains(names, first.name)) {
        names.push_back(first.name);
      }
      names.push_back(arm.name);
    }
  }
  return mapped(arms_by_cause, [](const auto& entry) {
    return fmt::format("{}. So its values make no difference between {}.", entry.first,
                       listed(entry.second));
  });
}

}  // namespace c4
