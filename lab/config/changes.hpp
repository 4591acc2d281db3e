#pragma once

#include <string>
#include <vector>

#include "lab/config/config.hpp"

namespace c4 {

struct Change {
  std::string key;  ///< with `arms.NAME.` in front, if it is one arm's alone
  std::string from;
  std::string to;

  bool operator==(const Change&) const = default;
};

std::string describe(const Change& change);

/// Whether all of a study's jobs of one arm must have had one value of this key throughout.
bool shapes_learning(const std::string& key);

/// What a resumed run does differently. Throws InputError, naming the key, if it cannot.
std::vector<Change> changes_between(const Plan& before, const Plan& after);

}  // namespace c4
