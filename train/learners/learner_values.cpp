#include "train/learners/learner_values.hpp"

#include "train/learners/learner.hpp"

namespace c4 {

const std::vector<Option>& numeric_learner_keys() {
  static const std::vector<Option> keys = [] {
    std::vector<Option> all = learner_keys();
    for (const LearnerKind& kind : learners().kinds) {
      append(all, kind.keys.own);
    }
    std::erase_if(all, [](const Option& option) { return !option.range; });
    return all;
  }();
  return keys;
}

const Option* numeric_learner_key(std::string_view key) {
  const auto found = std::ranges::find(numeric_learner_keys(), key, &Option::key);
  return found == numeric_learner_keys().end() ? nullptr : &*found;
}

ConfigParts with_values(ConfigParts config, const LearnerValues& values) {
  for (const auto& [key, value] : values) {
    numeric_learner_key(key)->read(config, {.key = key, .values = {fmt::to_string(value)}});
  }
  return config;
}

}  // namespace c4
