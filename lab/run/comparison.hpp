#pragma once

#include <deque>

#include "lab/run/arm.hpp"
#include "lab/run/opponents.hpp"

namespace c4 {

/// Measures the arms' champions, outside the budget and with no effect on training.
Comparison compare_arms(const std::deque<Arm>& arms, const MatchSettings& matches,
                        Workers& workers);

/// Brings the matches against the arms' other opponents up to date with their configs, and returns
/// whether that changed anything.
bool meet_opponents(Comparison& found, const std::deque<Arm>& arms, const Opponents& opponents,
                    const MatchSettings& matches, Workers& workers);

}  // namespace c4
