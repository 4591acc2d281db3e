#pragma once

#include "lab/job/arm.hpp"
#include "lab/store/opponents.hpp"

namespace c4 {

/// At a comparison, a champion plays up to so many earlier ones, in short matches.
inline constexpr std::size_t most_earlier_champions = 11;
inline constexpr int most_games_against_earlier = 400;

inline MatchSettings matches_of(const Config& config) {
  return {.games = config.compare_games, .seed = config.seed};
}

/// Measures the arm's champion, outside the budget and with no effect on training.
ArmDiagnosis diagnose(const Arm& arm, Workers& workers);

/// Brings its matches against players that are no arms up to date with its config, and returns
/// whether that changed anything.
bool meet_opponents(std::vector<NamedMatch>& against, const Arm& arm, const Opponents& opponents,
                    Workers& workers);

}  // namespace c4
