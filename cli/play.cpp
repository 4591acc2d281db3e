#include <iostream>
#include <random>

#include "cli/command_line.hpp"
#include "cli/terminal.hpp"
#include "cli/terminal_game.hpp"
#include "engine/notation.hpp"
#include "lab/store/players.hpp"

namespace c4::cli {
namespace {

struct PlayRequest {
  std::string player = is_standard_board ? "best" : "minimax";
  bool second = false;
  Game start;
  bool scores = false;
  std::optional<std::uint64_t> seed;
};

Reply play(const PlayRequest& request, Terminal& terminal) {
  const bool two_people = request.player == "human";
  const std::string name = two_people ? PlayRequest().player : request.player;
  const PlayerSpec spec = parse_player(name, terminal);
  const auto player = make_player(name, spec);
  const TerminalSettings settings{
      .player = player.get(),
      .name = quote(short_name(name, spec)),
      .only_scores = two_people,
      .computer_is_red = request.start.board().first_to_move() == request.second,
      .shows_scores = request.scores,
      .start = request.start,
      .rng = Rng(request.seed.value_or(std::random_device()()))};
  const Game game = play_in_terminal(settings, std::cin, terminal.as_json ? stderr : stdout);
  return {{{"position", position_text(game)}, {"status", status_names.of(game.status())}}};
}

}  // namespace

Command play_command() {
  const auto request = std::make_shared<PlayRequest>();
  return {
      .name = "play",
      .help = "Play a game in the terminal",
      .examples = {"play", "play minimax:depth=4 --second"},
      .parameters = {parameter("PLAYER", request->player,
                               "The opponent (default best, or minimax on another board): human, " +
                                   player_help()),
                     parameter("--second", request->second, "Let the computer move first"),
                     parameter("--position", request->start, "Start from these moves",
                               parse_open_position, "MOVES"),
                     parameter("--scores", request->scores,
                               "Show each column's score from the start"),
                     parameter("--seed", request->seed,
                               "Seeds every random choice (default: a new one each time)",
                               whole(0))},
      .run = [=](Context& context) { return play(*request, dynamic_cast<Terminal&>(context)); }};
}

}  // namespace c4::cli
