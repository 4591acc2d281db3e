#include <iostream>
#include <random>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/terminal_game.hpp"
#include "engine/notation.hpp"
#include "lab/store/players.hpp"

namespace c4::cli {
namespace {

Game open_position(std::string_view text) {
  const Game game = parse_position(text);
  require_playing(game);
  return game;
}

int play(const Arguments& arguments) {
  const bool two_people = arguments.has("PLAYER") && arguments.text("PLAYER") == "human";
  const std::string name =
      two_people || !arguments.has("PLAYER") ? "best" : arguments.text("PLAYER");
  const Game start = arguments.parsed("--position", open_position).value_or(Game());
  const PlayerSpec spec = parse_player(name);
  const auto player = make_player(name, spec);
  const std::string label = quote(short_name(name, spec));
  const TerminalSettings settings{
      .computer = two_people ? nullptr : player.get(),
      .computer_name = label,
      .computer_is_red = start.board().first_to_move() == arguments.has("--second"),
      .scorer = player.get(),
      .scorer_name = label,
      .shows_scores = arguments.has("--scores"),
      .start = start,
      .rng = Rng(arguments.has("--seed") ? arguments.seed() : std::random_device()())};
  const Game game = play_in_terminal(settings, std::cin, arguments.has("--json") ? stderr : stdout);
  arguments.print({{"position", position_text(game)}, {"status", status_names.of(game.status())}},
                  "");
  return 0;
}

}  // namespace

Command play_command() {
  return {.name = "play",
          .help = "Play a game in the terminal",
          .examples = {"play", "play minimax:depth=4 --second"},
          .parameters = {{"PLAYER",
                          fmt::format("The opponent (default best): human, {}", player_help())},
                         {"--second", "Let the computer move first", Takes::nothing},
                         {"--position", "Start from these moves", Takes::at_most_one, "MOVES"},
                         {"--scores", "Show each column's score from the start", Takes::nothing},
                         {"--seed", "Seeds every random choice (default: a new one each time)"}},
          .run = play};
}

}  // namespace c4::cli
