#include "arena/players/effort.hpp"
#include "arena/players/outside/outside_player.hpp"
#include "base/clocks.hpp"
#include "cli/command.hpp"
#include "lab/store/players.hpp"

namespace c4::cli {
namespace {

int choose(const Arguments& arguments) {
  const auto player = make_player(arguments.text("PLAYER"));
  const Rng streams(arguments.seed());
  print_answers(
      arguments, arguments.threads(), Sharing::by_position, [&](const Question& question) {
        const Board& board = question.board;
        // By the position too, or games that are stepped together would each repeat one move.
        Rng rng = streams.stream(question.number).stream(board.key());
        const double start = wall_clock();
        const PlayerInGame own(*player, question.game);
        const MeteredPlayer metered(*own);
        const Column column = metered.move(board, rng);
        Answer answer{.fields = {{"column", column + 1},
                                 {"seconds", wall_clock() - start},
                                 {"expansions", metered.effort().expansions},
                                 {"evaluations", metered.effort().evaluations}},
                      .text = std::to_string(column + 1)};
        if (arguments.has("--scores")) {
          answer.add_scores(player->is_outside() ? only(column, board) : player->scores(board));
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
