#pragma once

#include <string>

#include "lab/run/summary.hpp"

namespace c4 {

/// The sentences that a run's report opens with: any caveat, who won, how surely, and how good each
/// arm is. They are plain HTML, which needs no script. Among others, the headline has the name.
std::string opening_of(const Summary& status, const std::string& name, bool is_among_others);

}  // namespace c4
