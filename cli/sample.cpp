#include "arena/grading/graded_set.hpp"
#include "cli/command.hpp"
#include "cli/watcher.hpp"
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
  Json json{{"positions", Json::array()}};
  std::string text;
  std::atomic<std::size_t> found = 0;
  {
    Watcher watcher({"positions", static_cast<std::size_t>(count), [&] { return found.load(); },
                     [&] { arguments.print(marked_as_stopped(json), text); }});
    sample_positions(*player, count, first, last, Rng(arguments.seed()), [&](const Game& game) {
      watcher.keep([&] {
        json["positions"].push_back(position_text(game));
        text += position_text(game) + '\n';
        ++found;
      });
    });
  }
  arguments.print(json, text);
  return 0;
}

}  // namespace

Command sample_command() {
  return {.name = "sample",
          .help = "List positions from a player's games against itself",
          .examples = {"sample lookahead --count 10"},
          .parameters = {{"PLAYER", player_help(), Takes::one},
                         {"--count", "How many (default 1000)"},
                         {"--first-ply", "The fewest discs (default 6)"},
                         {"--last-ply", "The most discs (default 38)"},
                         seed_parameter()},
          .run = sample};
}

}  // namespace c4::cli
