#include "lab/commands/answers.hpp"

namespace c4 {
namespace {

std::string in_words(const Game& game) {
  constexpr std::array numbers{"three", "four", "five", "six"};
  if (game.status() == Status::playing) {
    return game.board().first_to_move() ? "X to move" : "O to move";
  }
  return game.status() == Status::draw
             ? "the board is full"
             : fmt::format("{} has {}", game.status() == Status::first_won ? 'X' : 'O',
                           numbers.at(line_length - 3));
}

Reply show(std::span<const Game> given, Context& context) {
  Json boards = Json::array();
  const auto draw = [&](std::span<const Game> games) {
    for (const Game& game : games) {
      const std::string_view status = status_names.of(game.status());
      const Reply drawn{.text = fmt::format("{}{}status: {} ({})\n", boards.empty() ? "" : "\n",
                                            draw_board(game.board()), status, in_words(game))};
      context.handle(Answered{drawn});
      boards.push_back(
          {{"position", position_text(game)}, {"status", status}, {"moves", game.board().ply()}});
    }
  };
  given.empty() ? context.read_positions(/*must_be_playing=*/false, draw) : draw(given);
  if (boards.empty()) {
    throw InputError("no position was given; write - for the empty board");
  }
  return {boards.size() == 1 ? boards.front() : Json{{"positions", boards}}};
}

}  // namespace

extern Command show_command() {
  const auto positions = std::make_shared<std::vector<Game>>();
  return {.name = "show",
          .help = "Draw a position; X moves first",
          .examples = {"show 4453"},
          .parameters = {positions_parameter(*positions)},
          .run = [=](Context& context) { return show(*positions, context); }};
}

}  // namespace c4
