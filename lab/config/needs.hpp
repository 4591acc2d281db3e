#pragma once

#include <string>
#include <vector>

#include "lab/config/config.hpp"

namespace c4 {

/// What another key must be for this one to do anything.
struct Need {
  std::string key;
  std::string text;  ///< "`learner.kind: td`"
  bool (*is_met)(const Config&);
};

/// The needs of a key and of the sections that it is in, the broadest first.
std::vector<Need> needs_of(const std::string& key);

}  // namespace c4
