#include "engine/notation.hpp"
#include "lab/commands/command.hpp"

namespace c4 {
namespace {

struct ReplayRequest {
  fs::path file;
  std::size_t game = 1;
};

Reply replay(const ReplayRequest& request) {
  const auto& [file, number] = request;
  const std::vector<SavedGame> games = read_games(file);
  if (games.empty()) {
    throw InputError("{} holds no game", file.string());
  }
  if (number > games.size()) {
    throw InputError("game {} is out of range; it must be from 1 to {}", number, games.size());
  }
  const auto& [saved, note] = games[number - 1];

  Game game;
  Json positions = Json::array();
  std::string text = fmt::format("Game {} of {}: {}\n", number, games.size(), note);
  for (const Column column : saved.moves()) {
    const char disc = game.board().first_to_move() ? 'X' : 'O';
    game.play(column);
    positions.push_back(position_text(game));
    text += fmt::format("\nMove {}: {} plays {}\n{}", game.board().ply(), disc, column + 1,
                        draw_board(game.board()));
  }
  const std::string_view status = status_names.of(game.status());
  return {{{"game", number}, {"status", status}, {"positions", positions}},
          fmt::format("{}status: {}\n", text, status)};
}

}  // namespace

extern Command replay_command() {
  const auto request = std::make_shared<ReplayRequest>();
  return {.name = "replay",
          .help = "Draw a saved game move by move",
          .examples = {"replay games.txt 2"},
          .parameters = {parameter("FILE", request->file, "From --save-games"),
                         parameter("GAME", request->game, "Its number in the file", whole(1))},
          .run = [=](Context& /*context*/) { return replay(*request); }};
}

}  // namespace c4
