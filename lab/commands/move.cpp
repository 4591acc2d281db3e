#include "arena/players/outside/outside_player.hpp"
#include "lab/commands/answers.hpp"
#include "lab/store/players.hpp"

namespace c4 {

extern void reply_to(const ChosenMove& move, Reply& reply, const Context& context) {
  reply.json.update({{"column", move.column + context.first_column},
                     {"seconds", move.effort.seconds},
                     {"expansions", move.effort.expansions},
                     {"evaluations", move.effort.evaluations}});
  reply.text = std::to_string(move.column + 1);
  if (move.scores) {
    add_scores(reply, *move.scores);
  }
}

Answers<ChosenMove> move(const MoveRequest& request, Context& context) {
  const auto player = make_player(request.player, context);
  const auto choose = [&](const Game& game, std::size_t number, Workers& /*workers*/) {
    const Board board = game.board();
    // By the position too, or games that are stepped together would each repeat one move.
    Rng rng = Rng(request.seed).stream(number).stream(board.hash());
    const PlayerInGame own(*player, game);
    const MeteredPlayer metered(*own);
    ChosenMove chosen{metered.move(board, rng), metered.effort()};
    if (request.scores) {
      chosen.scores = player->is_outside() ? only(chosen.column, board) : player->scores(board);
    }
    return chosen;
  };
  return answer_positions<ChosenMove>(request.positions, context, request.threads, 0, choose);
}

extern Command move_command() {
  const auto request = std::make_shared<MoveRequest>();
  return {
      .name = "move",
      .help = "Give a player's move",
      .examples = {"move best:search=600 4453 --scores"},
      .parameters = {parameter("PLAYER", request->player, player_help()),
                     positions_parameter(request->positions),
                     parameter("--scores", request->scores, "Add its score for each column"),
                     seed_parameter(request->seed), threads_parameter(request->threads)},
      .run = [=](Context& context) { return positions_reply(move(*request, context), context); }};
}

}  // namespace c4
