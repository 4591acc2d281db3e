#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "arena/matches/match.hpp"
#include "arena/players/player_spec.hpp"
#include "base/lists.hpp"
#include "cli/command.hpp"
#include "lab/output/caveats.hpp"

namespace c4::cli {

/// The players of a match or a tournament, and why its result may say little about their models.
struct Field {
  std::vector<std::string> names;
  std::vector<PlayerSpec> specs;
  std::vector<std::unique_ptr<Player>> players;
  std::vector<std::string> caveats;

  /// Prints a result with those caveats, and with the players' faults so far. Throws instead if
  /// one is broken: it has crashed, and never made a move.
  void print(const Arguments& arguments, Json json, const std::string& text) const;
};

/// Throws unless it has made a legal move, or was not asked for any. Otherwise a rating would
/// measure nothing.
void require_a_move(const std::string& name, const Player& player);

Field assemble(const std::vector<std::string>& names, Workers& workers);

// The flags that `compare` and `tournament` share.

inline std::vector<Parameter> with_match_parameters(std::vector<Parameter> own, int default_games) {
  own.insert(
      own.end(),
      {{"--games", fmt::format("Games in a match; even (default {})", default_games)},
       {"--opening-plies", "Moves in each opening (default: the fewest that make all distinct)"},
       {"--save-games", "Write the games here, for `replay`", Takes::at_most_one, "FILE"},
       seed_parameter(),
       threads_parameter()});
  return own;
}

inline MatchSettings match_settings(const Arguments& arguments, int default_games) {
  return {.games = arguments.parsed("--games", parse_match_games).value_or(default_games),
          .seed = arguments.seed(),
          .opening_plies = arguments.whole("--opening-plies", 0, max_opening_plies)};
}

/// The pairs of a match that have ended, to hand over if it is stopped.
class MatchSoFar {
 public:
  void add(std::span<const SeatedGame> pairs) { batches_[pairs.data()] = pairs; }

  [[nodiscard]] bool is_empty() const { return batches_.empty(); }

  /// In the match's order.
  [[nodiscard]] std::vector<SeatedGame> games() const {
    std::vector<SeatedGame> all;
    for (const auto& [place, pairs] : batches_) {
      append(all, pairs);
    }
    return all;
  }

  [[nodiscard]] MatchResult result(const MatchSettings& settings) const {
    MatchResult match = score_pairs(games());
    match.opening_plies = opening_plies_of(settings);
    return match;
  }

 private:
  std::map<const SeatedGame*, std::span<const SeatedGame>> batches_;
};

}  // namespace c4::cli
