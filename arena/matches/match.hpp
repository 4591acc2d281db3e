#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arena/matches/play_games.hpp"
#include "arena/ratings/elo.hpp"
#include "base/files.hpp"
#include "base/workers.hpp"
#include "engine/game.hpp"
#include "engine/random.hpp"

namespace c4 {

inline constexpr int max_match_games = 1'000'000;

struct MatchSettings {
  int games = 2000;  ///< even
  std::uint64_t seed = 1;
  std::optional<int> opening_plies;  ///< by default the fewest that give each pair its own opening
};

/// From seat A's side.
struct MatchResult {
  Tally all;
  Tally as_first;
  PairCounts pairs{};
  std::uint64_t distinct_games = 0;  ///< different move sequences
  std::uint64_t distinct_pairs = 0;
  int opening_plies = 0;
  std::optional<Tally> forfeited;  ///< of all, those that ended so, if any did
  Elo elo;

  [[nodiscard]] bool is_mostly_repeats() const { return distinct_pairs < all.games() / 4; }
};

/// Reads a match's number of games. Throws InputError unless it is even and within the limit.
int parse_match_games(std::string_view text);

/// What seat A scored in each pair of a match's games, from 0 to 4.
std::vector<std::uint8_t> half_points_by_pair(std::span<const SeatedGame> games);

/// Is shown whole pairs as they end, on any thread. They stay in place while the match is played.
using PairsEnded = std::function<void(std::span<const SeatedGame>)>;

/// Plays the openings in turn, each twice, with the sides swapped and the same random stream.
std::vector<SeatedGame> play_pairs(const Player& a, const Player& b, std::span<const Game> openings,
                                   std::size_t pairs, Rng rng, Workers& workers,
                                   const PairsEnded& ended = {});

/// Such pairs, from openings that are distinct as far as the settings allow.
MatchResult play_match(const Player& a, const Player& b, const MatchSettings& settings,
                       Workers& workers, std::vector<SeatedGame>* games_played = nullptr,
                       const PairsEnded& ended = {});

/// The result of one or more such pairs, but for its `opening_plies`.
MatchResult score_pairs(std::span<const SeatedGame> games);

/// The `opening_plies` of a match with these settings.
int opening_plies_of(const MatchSettings& settings);

inline constexpr int max_opening_plies = cell_count * 5 / 7;

/// A random choice of `count` distinct positions in which the side to move has no win at hand.
/// They have `plies` discs, or else the fewest that give enough. With `plies` set, or on a small
/// board, there may be fewer than `count`.
std::vector<Game> choose_openings(std::size_t count, std::optional<int> plies, Rng rng);

/// A line for each game: its moves, its result, and the first and second player in quotes.
/// On any board but the standard one, a comment before them names it.
std::string games_text(std::span<const SeatedGame> games, std::string_view a, std::string_view b);

struct SavedGame {
  Game game;
  std::string note;  ///< the rest of its line
};

std::vector<SavedGame> read_games(const fs::path& file);

/// The board that such a comment names, if the file begins with one.
std::optional<BoardSize> board_of_games(const fs::path& file);

}  // namespace c4
