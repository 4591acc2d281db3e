#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "arena/matches/match.hpp"
#include "arena/players/player_spec.hpp"

/// The fixed rating scale, on which `random` is 0. Ratings are comparable only within a version, so
/// any change to a reference player, its rating or the way of measuring needs a new one.
namespace c4 {

inline constexpr int scale_version = 1;
inline constexpr int scale_opening_plies = 4;
inline constexpr int default_rating_games = 4000;

/// A player whose rating is part of the scale.
struct Reference {
  std::string_view name;
  double rating = 0;
  double margin = 0;       ///< half of the 95% interval of the matches that set it
  bool is_rung = true;     ///< whether others play it to be rated
  std::string_view title;  ///< for one that ratings are described by

  [[nodiscard]] Rating with_interval() const {
    return {.estimate = rating, .low = rating - margin, .high = rating + margin};
  }
};

/// Weakest first. Each board has its own, whose ratings say nothing about another's.
std::span<const Reference> references();

/// The rating at which the player's score against the rungs is what Elo's formula expects. It plays
/// about `games`, most of them against the rungs nearest to it, and tells `so_far` after each
/// round.
Rating measure_rating(const Player& player, int games, std::uint64_t seed, Workers& workers,
                      const std::function<void(const Rating&, int games)>& so_far = {},
                      std::span<const Reference> ladder = references());

/// "stronger than lookahead, weaker than minimax at depth 4".
std::string rating_in_words(const Rating& rating);

/// Its rating, if it is a reference player.
std::optional<Rating> fixed_rating(const PlayerSpec& player);

}  // namespace c4
