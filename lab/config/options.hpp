#pragma once

#include <span>
#include <string>

#include "base/keys/option.hpp"
#include "lab/config/config.hpp"

namespace c4 {

/// A trainer, a learner or a network, and the key that chooses it.
struct KindEntry {
  std::string key;
  std::string name;
  const KindKeys* keys = nullptr;
};

/// The defaults of one may choose a later one.
std::span<const KindEntry> all_kinds();

/// The lab's own: those of a run, and those with which it paces any learner.
std::vector<Option> lab_keys();
std::vector<Option> pace_keys();

/// Null if there is none.
const Option* find_option(std::string_view key);
const Option& option_named(std::string_view key);

/// Keys of one section stand together.
std::span<const Option> all_options();

using Options = std::vector<std::reference_wrapper<const Option>>;

/// All of them, and the arguments that any of these arms gives to a user's trainer.
Options options_of(std::span<const ArmPlan> arms, std::span<const ArmPlan> more = {});

/// YAML with every key, which reads back to the same config.
std::string config_yaml(const Config& config);

/// YAML with every shared key, followed for an experiment by what each arm changes.
std::string plan_yaml(const Plan& plan);

/// The reference page of all keys, in Markdown.
std::string key_reference();

/// The key that someone most likely meant: by its spelling, in another section, or under the name
/// that other libraries give it.
std::string nearest_key(const std::string& unknown);

}  // namespace c4
