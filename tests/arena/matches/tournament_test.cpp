#include "arena/matches/tournament.hpp"

#include "lab/store/players.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

TEST(Tournament, BlundersMakeALadder) {
  std::vector<std::unique_ptr<Player>> players;
  for (const char* name : {"minimax:depth=4,blunder=0.3", "random", "minimax:depth=4"}) {
    players.push_back(make_player(find_player(name)));
  }
  Workers workers(2);
  std::size_t games = 0;
  const Tournament tournament =
      play_tournament(players, {.games = 200}, std::nullopt, workers,
                      [&](const Encounter& /*match*/, auto played) { games += played.size(); });
  EXPECT_THAT(tournament.ranking, ElementsAre(2, 0, 1));
  EXPECT_EQ(games, 600U);
  EXPECT_EQ(tournament.cross_table[0][2].wins, tournament.cross_table[2][0].losses);
}

TEST(Players, BadOptionsAreNamed) {
  for (const auto& [name, cause] : {std::pair("minimax:depth=0", "depth: 0 is out of range"),
                                    {"minimax:heuristic=good", "windows, weighted"},
                                    {"negamax:heuristic=windows", "takes: depth, blunder"},
                                    {"random:blunder=10", "write 0.1"},
                                    {"lookahead:3", "KEY=VALUE"},
                                    {"minimax:depth=1,depth=2", "twice"}}) {
    EXPECT_THAT(refusal([&] { make_player(find_player(name)); }), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace c4
