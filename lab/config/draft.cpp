#include "lab/config/draft.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "lab/config/expand.hpp"
#include "lab/config/options.hpp"

namespace c4 {
namespace {

std::vector<std::string> keys_under(const std::string& section) {
  std::vector<std::string> keys;
  for (const Option& option : all_options()) {
    if (option.key.starts_with(section)) {
      keys.push_back(option.key);
    }
  }
  return keys;
}

/// For a setting that is no key. `prefix` is the `arms.NAME.` in front of it, if it has one.
void require_an_empty_section(const Setting& setting, const std::string& prefix) {
  const std::string key = own_key(setting);
  const bool is_arm = !prefix.empty() && key.empty();
  const std::vector<std::string> inner = keys_under(is_arm ? "" : key + ".");
  if (inner.empty() && setting.key != "arms") {
    throw InputError("{}: unknown key {}; the nearest key is \"{}{}\"", setting.where,
                     quote(setting.key), prefix, nearest_key(key));
  }
  if (!setting.values.empty() && setting.values.front().find(':') != std::string::npos) {
    throw InputError("{}: under {}, {} needs a space after the colon", setting.where, setting.key,
                     quote(setting.values.front()));
  }
  if (!setting.values.empty()) {
    throw InputError("{}: {} is a section and takes keys, such as {}{}", setting.where, setting.key,
                     prefix, inner.empty() ? "arms.normal.seed" : inner.front());
  }
}

}  // namespace

void Draft::apply(const Setting& setting) {
  const std::string key = own_key(setting);
  const std::string prefix = arm_of(setting).empty() ? "" : "arms." + arm_of(setting) + '.';
  const Option* option = find_option(key);
  if (option == nullptr) {
    require_an_empty_section(setting, prefix);
    return;
  }
  places_.push_back({.key = key,
                     .text = fmt::format("{}: {}", setting.where, setting.key),
                     .is_in_a_preset = setting.is_in_a_preset});
  if (!prefix.empty() && option->is_run_wide) {
    refuse({key}, "all arms share this key; set it outside `arms`");
  }
  try {
    option->read(config_, setting);
  } catch (const InputError& error) {
    refuse({key}, error.what());
  }
}

bool Draft::has(std::string_view key) const { return contains(places_, key, &Place::key); }

void Draft::refuse(const std::vector<std::string>& keys, std::string_view cause) const {
  std::string_view blamed = keys.front();
  for (const Place& place : places_) {
    blamed = is_among(place.key, keys) ? place.text : blamed;
  }
  throw InputError("{}: {}", blamed, cause);
}

void Draft::settle_unit(std::string_view key, Interval& interval) const {
  if (interval.unit != Interval::Unit::unstated) {
    return;
  }
  if (config_.budget.time || config_.budget.cpu) {
    refuse({std::string(key)},
           fmt::format("{0} has no unit; write {0}s, {0}m, {0}% or {0} games", interval.amount));
  }
  interval.unit = Interval::Unit::games;
}

void Draft::settle_schedule() {
  if (config_.budget == Budget{}) {
    if (has("budget.time") || has("budget.cpu") || has("budget.games")) {
      refuse({"budget.time", "budget.cpu", "budget.games"},
             "a run needs a limit on time, cpu or games");
    }
    config_.budget.time = 60;
  }
  settle_unit("checkpoint.every", config_.checkpoint_every);
  settle_unit("compare.every", config_.compare_every);
}

bool Draft::is_in_a_preset(std::string_view key) const {
  const auto last = std::ranges::find(places_.rbegin(), places_.rend(), key, &Place::key);
  return last != places_.rend() && last->is_in_a_preset;
}

Config Draft::completed() const {
  Config config = config_;
  const auto fill_in = [&](auto defaults, bool overrules_a_preset) {
    for (const auto& [key, value, keys] : all_kinds()) {
      for (const auto& [other_key, other_value] : keys->*defaults) {
        if (option_named(key).write(config) == value &&
            (!has(other_key) || (overrules_a_preset && is_in_a_preset(other_key)))) {
          option_named(other_key).read(config, {.key = other_key, .values = {other_value}});
        }
      }
    }
  };
  fill_in(&KindKeys::defaults, false);
  if (config.of<NetworkSource>().from) {
    // A preset that names no model has its values for an untrained network.
    fill_in(&KindKeys::defaults_from_a_model, std::ranges::none_of(places_, [](const Place& place) {
      return place.key == "network.from" && place.is_in_a_preset;
    }));
  }
  return config;
}

Draft Draft::without_defaults() const {
  Draft draft = *this;
  for (const KindEntry& entry : all_kinds()) {
    auto defaults = entry.keys->defaults;
    append(defaults, entry.keys->defaults_from_a_model);
    for (const auto& [name, value] : defaults) {
      const Option& option = option_named(name);
      const std::string& key = option.key;
      // A key that would get the same value if it were unset was only filled in.
      Draft unset = draft;
      std::erase_if(unset.places_, [&](const Place& place) { return place.key == key; });
      option.read(unset.config_, read_override(key + '=' + option.write(Config())).front());
      if (option.write(unset.completed()) == option.write(config_)) {
        draft = unset;
      }
    }
  }
  return draft;
}

}  // namespace c4
