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
  arguments.take_positions(Openness::any, [&](std::span<const Game> games) {
    for (const Game& game : games) {
      const std::string_view status = status_names.of(game.status());
      if (!arguments.has("--json")) {
        fmt::print("{}{}status: {} ({})\n", boards.empty() ? "" : "\n", draw_board(game.board()),
                   status, in_words(game));
      }
      boards.push_back(
          {{"position", position_text(game)}, {"status", status}, {"moves", game.board().ply()}});
    }
    static_cast<void>(std::fflush(stdout));
  });
  if (boards.empty()) {
    throw InputError("no position was given; write - for the empty board");
  }
  arguments.print(boards.size() == 1 ? boards.front() : Json{{"positions", boards}}, "");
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
