#pragma once

#include "arena/matches/openings.hpp"
#include "cli/command.hpp"

/// The flags that `compare` and `tournament` share.
namespace c4::cli {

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

}  // namespace c4::cli
