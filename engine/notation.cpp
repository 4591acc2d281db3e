#include "engine/notation.hpp"

#include <array>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace c4 {

Reading read_position(std::string_view text) {
  Game game;
  if (text == "-") {
    return {};
  }
  if (text.empty()) {
    return {.fault = "the position is empty; write - for the empty board"};
  }
  const auto refused = [&](std::string_view cause) {
    return Reading{.fault = fmt::format("position {}: move {} {}", quote(text),
                                        game.board().ply() + 1, cause)};
  };
  for (const char& digit : text) {
    const Column column = digit - '1';
    if (column < 0 || column >= column_count) {
      return refused(
          fmt::format("is {}, not a column from 1 to {}", quote({&digit, 1}), column_count));
    }
    if (game.board().is_over()) {
      return refused("comes after the game has ended");
    }
    if (!game.board().can_play(column)) {
      return refused(fmt::format("is into column {}, which is full", digit));
    }
    game.play(column);
  }
  return {.game = game};
}

Game parse_position(std::string_view text) {
  const Reading reading = read_position(text);
  if (!reading.fault.empty()) {
    throw InputError("{}", reading.fault);
  }
  return reading.game;
}

std::string position_text(const Game& game) {
  std::string text;
  for (const Column column : game.moves()) {
    text += static_cast<char>('1' + column);
  }
  return text.empty() ? "-" : text;
}

void require_playing(const Game& game) {
  if (game.status() == Status::draw) {
    throw InputError("position {}: the game is over, drawn on a full board", position_text(game));
  }
  if (game.status() != Status::playing) {
    throw InputError("position {}: the game is over, won by the {} player", position_text(game),
                     game.status() == Status::first_won ? "first" : "second");
  }
}

std::string draw_board(const Board& board) {
  const Bitboard first = board.firsts();
  std::string picture;
  for (int row = row_count - 1; row >= 0; --row) {
    for (Column column = 0; column < column_count; ++column) {
      const Bitboard cell = cell_at(column, row);
      const char disc = (first & cell) != 0 ? 'X' : 'O';
      picture += (board.taken() & cell) != 0 ? disc : '.';
      picture += column + 1 < column_count ? ' ' : '\n';
    }
  }
  return picture.append("1 2 3 4 5 6 7 8 9", (2 * column_count) - 1) + '\n';
}

}  // namespace c4
