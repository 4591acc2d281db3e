#include "engine/board_size.hpp"

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "engine/geometry.hpp"

namespace c4 {

std::string BoardSize::sides() const { return fmt::format("{}x{}", columns, rows); }
std::string BoardSize::text() const { return fmt::format("{}, {} in a row", sides(), connect); }

BoardSize parse_sides(std::string_view text) {
  std::string word = lower_case(trimmed(text));
  std::erase(word, ' ');
  for (BoardSize board{.columns = smallest_board.columns}; board.columns <= largest_board.columns;
       ++board.columns) {
    for (board.rows = smallest_board.rows; board.rows <= largest_board.rows; ++board.rows) {
      if (word == board.sides() || word == fmt::format("{}×{}", board.columns, board.rows)) {
        return board;
      }
    }
  }
  throw InputError("{} is not a board; write columns by rows, from {} to {}", quote(text),
                   smallest_board.sides(), largest_board.sides());
}

int parse_connect(std::string_view text) {
  for (int discs = smallest_board.connect; discs <= largest_board.connect; ++discs) {
    if (trimmed(text) == std::to_string(discs)) {
      return discs;
    }
  }
  throw InputError("{} is not a number of discs in a row from {} to {}", quote(text),
                   smallest_board.connect, largest_board.connect);
}

BoardSize parse_board(std::string_view text) {
  const std::size_t comma = std::min(text.find(", "), text.size());
  BoardSize board = parse_sides(text.substr(0, comma));
  board.connect = parse_connect(text.substr(std::min(comma + 2, text.size()), 1));
  return board;
}

void require_own_board(BoardSize board, std::string_view what) {
  if (board != own_board) {
    throw InputError("{} is for the board {}, and cannot be used on {}", what, board.text(),
                     own_board.text());
  }
}

}  // namespace c4
