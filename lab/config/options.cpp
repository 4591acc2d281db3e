#include "lab/config/options.hpp"

#include <algorithm>
#include <vector>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace c4 {
namespace {

/// Puts each key after the last that shares most sections with it, as nested YAML needs.
void add_keys(std::vector<Option>& all, const std::vector<Option>& more) {
  for (const Option& option : more) {
    auto last = all.rend();
    for (std::string section = option.key;
         last == all.rend() && section.find('.') != std::string::npos;) {
      section.resize(section.rfind('.'));
      last = std::ranges::find_if(all.rbegin(), all.rend(), [&](const Option& other) {
        return other.key.starts_with(section + '.');
      });
    }
    all.insert(last == all.rend() ? all.end() : last.base(), option);
  }
}

/// If only some of the kinds that `chooser` picks from use a key, it needs one of them.
void add_need_of_a_kind(Option& option, const Option& chooser) {
  std::vector<std::string> users;
  for (const auto& [key, name, keys] : all_kinds()) {
    if (key == chooser.key &&
        (is_among(option.key, keys->shared) || contains(keys->own, option.key, &Option::key))) {
      users.push_back(name);
    }
  }
  // A user's trainer may have its members play in any way.
  const bool is_for_users = chooser.key == "trainer" && option.key.starts_with("learner.");
  if (!users.empty()) {
    const auto unmet_by = [=, key = chooser.key, chosen = chooser.write](const ConfigParts& all) {
      return contains(users, chosen(all)) || (is_for_users && all.of<UserTrainerSettings>().name)
                 ? ""
                 : key;
    };
    option.needs.insert(option.needs.begin(),
                        {fmt::format("`{}: {}`{}", chooser.key, fmt::join(users, "` or `"),
                                     is_for_users ? ", or your own" : ""),
                         unmet_by});
  }
}

void add_needs_of_updates(Option& option) {
  const bool is_decay = option.key.starts_with("learner.decay.");
  option.needs.push_back(
      {is_decay ? "members that learn, or a trainer with a rate" : "members that learn",
       [=](const ConfigParts& all) {
         const Workload workload = all.of<Config>().workload();
         return std::string(is_decay && workload.has_own_rate ? "" : workload.learning_is_off_by);
       }});
  if (option.key != "learner.rate") {
    option.needs.push_back({"a learning rate above 0", [](const ConfigParts& all) {
                              const auto& config = all.of<Config>();
                              return config.learner().adam.rate > 0 ||
                                             config.workload().has_own_rate
                                         ? ""
                                         : "learner.rate";
                            }});
  }
}

std::vector<Option> declare_options() {
  std::vector<Option> all = lab_keys();
  add_keys(all, network_keys());
  add_keys(all, learner_keys());
  add_keys(all, pace_keys());
  for (const KindEntry& kind : all_kinds()) {
    add_keys(all, kind.keys->own);
  }
  for (Option& option : all) {
    if (option.is_for_updates) {
      add_needs_of_updates(option);
    } else if (option.key.starts_with("learner.") && option.key != "learner.kind") {
      option.needs.push_back({"training games", [](const ConfigParts& config) {
                                return config.of<Config>().workload().plays_only_matches ? "trainer"
                                                                                         : "";
                              }});
    }
    if (option.key.starts_with("network.") && option.key != "network.from" && !option.is_function) {
      option.needs.push_back(
          {"a network that is built from these keys", [](const ConfigParts& config) {
             const auto& source = config.of<NetworkSource>();
             const char* const from = source.from ? "network.from" : "";
             return source.module ? "network.module" : from;
           }});
    }
    for (const char* chooser : {"network.kind", "learner.kind", "trainer"}) {
      add_need_of_a_kind(option, *std::ranges::find(all, chooser, &Option::key));
    }
  }
  return all;
}

}  // namespace

std::span<const KindEntry> all_kinds() {
  static const std::vector<KindEntry> entries = [] {
    std::vector<KindEntry> all;
    const auto add = [&](const char* key, const auto& registry) {
      for (const auto& kind : registry.kinds) {
        all.push_back({key, std::string(kind.name), &kind.keys});
      }
    };
    add("trainer", trainers());
    add("learner.kind", learners());
    add("network.kind", networks());
    return all;
  }();
  return entries;
}

std::span<const Option> all_options() {
  static const std::vector<Option> options = declare_options();
  return options;
}

Options options_of(std::span<const ArmPlan> arms, std::span<const ArmPlan> more) {
  std::set<std::string> names;
  for (const std::span<const ArmPlan> some : {arms, more}) {
    for (const ArmPlan& arm : some) {
      for (const auto& [name, value] : arm.config.of<UserTrainerSettings>().arguments) {
        names.insert(name);
      }
    }
  }
  Options options;
  for (const Option& option : all_options()) {
    options.emplace_back(option);
    if (option.key == "trainer") {
      for (const std::string& name : names) {
        options.emplace_back(argument_option(std::string(argument_prefix) + name));
      }
    }
  }
  return options;
}

const Option* find_option(std::string_view key) {
  if (is_argument(key)) {
    return &argument_option(key);
  }
  const auto option = std::ranges::find(all_options(), key, &Option::key);
  return option == all_options().end() ? nullptr : &*option;
}

const Option& option_named(std::string_view key) {
  const Option* option = find_option(key);
  if (option == nullptr) {
    throw InputError("{} is not a key that takes a value", quote(key));
  }
  return *option;
}

}  // namespace c4
