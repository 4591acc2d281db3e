#pragma once

#include <string>
#include <vector>

#include "base/keys/option.hpp"
#include "lab/config/config.hpp"

namespace c4 {

/// The needs of a key and of the sections that it is in, the broadest first.
std::vector<Need> needs_of(const std::string& key);

}  // namespace c4
