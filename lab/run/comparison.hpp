#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>

#include "arena/players/player.hpp"
#include "lab/config/config.hpp"
#include "lab/run/arm.hpp"
#include "lab/store/opponents.hpp"

namespace c4 {

/// At a comparison, a champion plays up to so many earlier ones, in short matches.
inline constexpr std::size_t most_earlier_champions = 11;
inline constexpr int most_games_against_earlier = 400;

/// Measures the arms' champions, outside the budget and with no effect on training.
Comparison compare_arms(const std::deque<Arm>& arms, const MatchSettings& matches,
                        Workers& workers);

/// Brings the matches against the arms' other opponents up to date with their configs, and returns
/// whether that changed anything.
bool meet_opponents(Comparison& found, const std::deque<Arm>& arms, const Opponents& opponents,
                    const MatchSettings& matches, Workers& workers);

}  // namespace c4
