#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "arena/ratings/ratings.hpp"

namespace c4 {

inline constexpr int max_tournament_players = 64;

struct Tournament {
  std::vector<Encounter> encounters;
  std::optional<int> anchor;  ///< the player rated zero; with none, their mean is
  std::vector<Rating> ratings;
  std::vector<std::vector<Tally>> cross_table;  ///< the row's results against the column
  std::vector<int> ranking;                     ///< best first

  [[nodiscard]] Tally total(int player) const;
};

/// Every two players play a paired match, all from the same openings.
Tournament play_tournament(
    std::span<const std::unique_ptr<Player>> players, const MatchSettings& settings,
    std::optional<int> anchor, Workers& workers,
    const std::function<void(const Encounter&, std::span<const SeatedGame>)>& after_match,
    const PairsEnded& ended = {});

}  // namespace c4
