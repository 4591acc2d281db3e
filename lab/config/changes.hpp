#pragma once

#include <string>
#include <vector>

#include "lab/config/config.hpp"

namespace c4 {

struct Change {
  std::string key;  ///< with `arms.NAME.` in front, if it is one arm's alone
  std::string from;
  std::string to;
};

std::string describe(const Change& change);

/// What a resumed run does differently. Throws InputError, naming the key, if it cannot.
std::vector<Change> changes_between(const Plan& before, const Plan& after);

}  // namespace c4
