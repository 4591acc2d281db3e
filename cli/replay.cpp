#include "arena/matches/match.hpp"
#include "cli/command.hpp"
#include "engine/notation.hpp"

namespace c4::cli {
namespace {

int replay(const Arguments& arguments) {
  const std::vector<SavedGame> games = read_games(arguments.text("FILE"));
  if (games.empty()) {
    throw InputError("{} holds no game", arguments.text("FILE"));
  }
  const int number = arguments.whole("GAME", 1, static_cast<int>(games.size())).value_or(1);
  const auto& [whole, note] = games[number - 1];

  Game game;
  Json positions = Json::array();
  std::string text = fmt::format("Game {} of {}: {}\n", number, games.size(), note);
  for (const Column column : whole.moves()) {
    const char disc = game.board().first_to_move() ? 'X' : 'O';
    game.play(column);
    positions.push_back(position_text(game));
    text += fmt::format("\nMove {}: {} plays {}\n{}", game.board().ply(), disc, column + 1,
                        draw_board(game.board()));
  }
  const std::string_view status = status_names.of(game.status());
  arguments.print({{"game", number}, {"status", status}, {"positions", positions}},
                  fmt::format("{}status: {}\n", text, status));
  return 0;
}

}  // namespace

Command replay_command() {
  return {.name = "replay",
          .help = "Draw a saved game move by move",
          .examples = {"replay games.txt 2"},
          .parameters = {{"FILE", "From --save-games", Takes::one},
                         {"GAME", "Its number in the file (default 1)"}},
          .run = replay};
}

}  // namespace c4::cli
