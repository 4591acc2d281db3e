#include <array>

#include "cli/command.hpp"
#include "engine/notation.hpp"

namespace c4::cli {
namespace {

std::string_view in_words(const Game& game) {
  constexpr std::array<std::string_view, 4> words{"", "X has four", "O has four",
                                                  "the board is full"};
  if (game.status() == Status::playing) {
    return game.board().first_to_move() ? "X to move" : "O to move";
  }
  return words.at(static_cast<std::size_t>(game.status()));
}

int show(const Arguments& arguments) {
  Json boards = Json::array();
  std::string text;
  for (const Game& game : arguments.positions()) {
    const std::string_view status = status_names.of(game.status());
    boards.push_back(
        {{"position", position_text(game)}, {"status", status}, {"moves", game.board().ply()}});
    text += fmt::format("{}{}status: {} ({})\n", text.empty() ? "" : "\n", draw_board(game.board()),
                        status, in_words(game));
  }
  if (boards.empty()) {
    throw InputError("no position was given; write - for the empty board");
  }
  arguments.print(boards.size() == 1 ? boards.front() : Json{{"positions", boards}}, text);
  return 0;
}

}  // namespace

Command show_command() {
  return {.name = "show",
          .help = "Draw a position; X moves first",
          .examples = {"show 4453"},
          .parameters = {positions_parameter()},
          .run = show};
}

}  // namespace c4::cli
