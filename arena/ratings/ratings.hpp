#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "arena/matches/match.hpp"

namespace c4 {

/// A match between two of a tournament's players, by index.
struct Encounter {
  int a = 0;
  int b = 0;
  MatchResult result;
  std::vector<std::uint8_t> half_points;  ///< a's, from 0 to 4, in each opening's pair of games
};

/// Maximum-likelihood Elo ratings, with the `anchor` or else their mean at zero. Every two players
/// must have met once, all from the same openings.
std::vector<Rating> rate_field(int players, std::span<const Encounter> encounters,
                               std::optional<int> anchor = std::nullopt);

}  // namespace c4
