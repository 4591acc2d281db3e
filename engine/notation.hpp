#pragma once

#include <string>
#include <string_view>

#include "engine/game.hpp"

namespace c4 {

struct Reading {
  Game game;
  std::string fault;  ///< if there is one, the game is empty
};

/// Reads moves such as `4453`, or `-` for the empty board. A fault names the bad move.
Reading read_position(std::string_view text);

/// Reads a position, and throws InputError for any fault in it.
Game parse_position(std::string_view text);

std::string position_text(const Game& game);

/// Throws InputError, saying how it ended, if the game is over.
void require_playing(const Game& game);

/// The board, top row first, with X for the first player and O for the second.
std::string draw_board(const Board& board);

}  // namespace c4
