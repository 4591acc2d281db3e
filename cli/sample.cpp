#include "arena/graded_set.hpp"
#include "cli/command.hpp"
#include "engine/notation.hpp"
#include "lab/store/players.hpp"

namespace c4::cli {
namespace {

int sample(const Arguments& arguments) {
  const int count = arguments.whole("--count", 1, 1'000'000).value_or(1000);
  const int first = arguments.whole("--first-ply", 0, cell_count - 1).value_or(6);
  const int last =
      arguments.whole("--last-ply", first, cell_count - 1).value_or(std::max(first, 38));
  const auto player = make_player(arguments.text("PLAYER"));
  Json positions;
  std::string text;
  for (const Game& game : sample_positions(*player, count, first, last, Rng(arguments.seed()))) {
    positions.push_back(position_text(game));
    text += position_text(game) + '\n';
  }
  arguments.print({{"positions", positions}}, text);
  return 0;
}

}  // namespace

Command sample_command() {
  return {.name = "sample",
          .help = "List positions from a player's games against itself",
          .examples = {"sample lookahead --count 10"},
          .parameters = {{"PLAYER", player_help, Parameter::Takes::one},
                         {"--count", "How many (default 1000)"},
                         {"--first-ply", "The fewest discs (default 6)"},
                         {"--last-ply", "The most discs (default 38)"},
                         seed_parameter()},
          .run = sample};
}

}  // namespace c4::cli
