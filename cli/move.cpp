#include "arena/players/effort.hpp"
#include "base/clocks.hpp"
#include "cli/command.hpp"
#include "lab/store/players.hpp"

namespace c4::cli {
namespace {

int choose(const Arguments& arguments) {
  const auto player = make_player(arguments.text("PLAYER"));
  const Rng streams(arguments.seed());
  Workers workers(arguments.threads());
  const std::vector<Game> positions = arguments.open_positions();
  print_answers(arguments, positions, workers, [&](std::size_t i) {
    const Board& board = positions[i].board();
    Rng rng = streams.stream(i);

    const double start = wall_clock();
    const MeteredPlayer metered(*player);
    const Column column = metered.move(board, rng);
    Answer answer{.fields = {{"column", column + 1},
                             {"seconds", wall_clock() - start},
                             {"expansions", metered.effort().expansions},
                             {"evaluations", metered.effort().evaluations}},
                  .text = std::to_string(column + 1)};
    if (arguments.has("--scores")) {
      answer.add_scores(player->scores(board));
    }
    return answer;
  });
  return 0;
}

}  // namespace

Command move_command() {
  return {.name = "move",
          .help = "Give a player's move",
          .examples = {"move best:search=600 4453 --scores"},
          .parameters = {{"PLAYER", player_help(), Takes::one},
                         positions_parameter(),
                         {"--scores", "Add its score for each column", Takes::nothing},
                         seed_parameter(),
                         threads_parameter()},
          .run = choose};
}

}  // namespace c4::cli
