#pragma once

#include "arena/exploits/hunt.hpp"
#include "arena/matches/tournament.hpp"
#include "lab/commands/command.hpp"

/// The commands that measure players.
namespace c4 {

/// Why a result may say little about the players' models.
struct Measured : Outcome {
  std::vector<std::string> players;
  std::vector<std::string> caveats;
  std::vector<std::pair<std::string, Faults>> faults;  ///< of those that had any
};

struct MatchRequest {
  MatchSettings match;
  std::optional<fs::path> save_games;
  int threads = 0;
};

struct CompareRequest : MatchRequest {
  std::string a;
  std::string b;
};

struct CompareResult : Measured {
  MatchResult match;
  std::array<Effort, 2> efforts;
};

CompareResult compare(const CompareRequest& request, Context& context);

struct TournamentRequest : MatchRequest {
  TournamentRequest() { match.games = 200; }

  std::vector<std::string> players;
  std::optional<std::string> anchor;
  std::optional<fs::path> csv;
};

struct TournamentResult : Measured {
  Tournament found;  ///< if stopped, only its encounters, since ratings need them all
};

TournamentResult tournament(const TournamentRequest& request, Context& context);

struct RateRequest {
  std::vector<std::string> players;
  int games = default_rating_games;
  std::uint64_t seed = 1;
  int threads = 0;
};

struct RateResult : Measured {
  std::map<std::size_t, std::pair<Rating, int>> ratings;  ///< by player, with the games played
};

RateResult rate(const RateRequest& request, Context& context);

struct GradeRequest {
  std::string player;
  std::vector<std::string> files;
  bool no_habits = false;
  std::uint64_t seed = 1;
  int threads = 0;
};

struct GradeResult : Measured {
  std::vector<std::pair<std::string, Grade>> sets;
  std::optional<Habits> habits;
  Effort effort;
};

GradeResult grade(const GradeRequest& request, Context& context);

struct ExploitRequest {
  std::string player;
  Side side = Side::first;
  double seconds = longest_duration;
  Game start;
  std::optional<fs::path> checkpoint;
  std::optional<fs::path> save_games;
  int megabytes = 2048;
  int threads = 0;
};

struct ExploitResult : Measured {
  HuntResult result = HuntResult::unknown;
  std::optional<Game> game;
  int depth = 0;
  std::uint64_t positions = 0;
  double seconds = 0;
};

ExploitResult exploit(const ExploitRequest& request, Context& context);

}  // namespace c4
