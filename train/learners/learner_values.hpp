#pragma once

#include <map>
#include <string>

#include "base/keys/option.hpp"

namespace c4 {

/// Values for numeric learner keys, by key, in which one member differs from the config.
using LearnerValues = std::map<std::string, double>;

/// The keys that those may have: the numeric ones of all learners.
const std::vector<Option>& numeric_learner_keys();
/// Null if it is none of them.
const Option* numeric_learner_key(std::string_view key);

[[nodiscard]] ConfigParts with_values(ConfigParts config, const LearnerValues& values);

}  // namespace c4
