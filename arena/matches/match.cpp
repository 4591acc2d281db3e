#include "arena/matches/match.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "engine/notation.hpp"

namespace c4 {
namespace {

/// Even, so that a pair stays together, and the same for any number of threads. A long match has
/// larger tasks, but not for outside code, whose time limit is for a batch.
std::size_t games_per_task(const Player& a, const Player& b, std::size_t pairs) {
  if (a.is_slow() || b.is_slow()) {
    return 2;
  }
  const std::size_t most = a.is_outside() || b.is_outside() ? 16 : 256;
  return 2 * std::clamp<std::size_t>(pairs / 32, 16, most);
}

Rng match_rng(const MatchSettings& settings) { return Rng(settings.seed).stream("match"); }

std::vector<Game> openings_of(const MatchSettings& settings) {
  return choose_openings(settings.games / 2, settings.opening_plies,
                         match_rng(settings).stream("openings"));
}

}  // namespace

int opening_plies_of(const MatchSettings& settings) {
  return openings_of(settings).front().board().ply();
}

MatchResult score_pairs(std::span<const SeatedGame> games) {
  MatchResult result;
  std::unordered_set<std::string> distinct_games;
  std::unordered_set<std::string> distinct_pairs;
  for (std::size_t i = 0; i < games.size(); i += 2) {
    std::string pair_moves;
    for (const SeatedGame& game : games.subspan(i, 2)) {
      result.all.add(game);
      if (game.is_forfeited) {
        (result.forfeited ? *result.forfeited : result.forfeited.emplace()).add(game);
      }
      pair_moves += *distinct_games.insert(position_text(game.game)).first + ' ';
    }
    result.as_first.add(games[i]);
    distinct_pairs.insert(pair_moves);
  }
  for (const std::uint8_t half_points : half_points_by_pair(games)) {
    ++result.pairs.at(half_points);
  }
  result.distinct_games = distinct_games.size();
  result.distinct_pairs = distinct_pairs.size();
  result.elo = estimate_elo(result.pairs, result.distinct_pairs);
  return result;
}

int parse_match_games(std::string_view text) {
  const auto games = static_cast<int>(parse_whole_number(text, 2, max_match_games));
  if (games % 2 != 0) {
    throw InputError("{} is odd, and each opening is played from both sides; try {}", games,
                     games + 1);
  }
  return games;
}

std::vector<std::uint8_t> half_points_by_pair(std::span<const SeatedGame> games) {
  std::vector<std::uint8_t> half_points;
  for (std::size_t i = 0; i < games.size(); i += 2) {
    Tally pair;
    pair.add(games[i]);
    pair.add(games[i + 1]);
    half_points.push_back((2 * pair.wins) + pair.draws);
  }
  return half_points;
}

std::vector<SeatedGame> play_pairs(const Player& a, const Player& b, std::span<const Game> openings,
                                   std::size_t pairs, Rng rng, Workers& workers,
                                   const PairsEnded& ended) {
  std::vector<SeatedGame> games;
  games.reserve(2 * pairs);
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    for (const Seat first : {Seat::a, Seat::b}) {
      games.push_back(
          {.game = openings[pair % openings.size()], .rng = rng.stream(pair), .first = first});
    }
  }
  workers.for_each_batch(games.size(), games_per_task(a, b, pairs),
                         [&](std::size_t start, std::size_t length) {
                           play_games(std::span(games).subspan(start, length), a, b, workers);
                           if (ended) {
                             ended(std::span(games).subspan(start, length));
                           }
                         });
  return games;
}

MatchResult play_match(const Player& a, const Player& b, const MatchSettings& settings,
                       Workers& workers, std::vector<SeatedGame>* games_played,
                       const PairsEnded& ended) {
  const std::vector<Game> openings = openings_of(settings);
  std::vector<SeatedGame> games =
      play_pairs(a, b, openings, settings.games / 2, match_rng(settings), workers, ended);
  MatchResult result = score_pairs(games);
  result.opening_plies = openings.front().board().ply();
  if (games_played != nullptr) {
    *games_played = std::move(games);
  }
  return result;
}

}  // namespace c4
