#pragma once

#include <string>

#include "base/json.hpp"

namespace c4 {

/// The sentences that a run's report opens with: any caveat, who won, how surely, and how good each
/// arm is. They are plain HTML, which needs no script. Among others, the headline has the name.
std::string opening_of(const Json& status, const std::string& name, bool is_among_others);

}  // namespace c4
