#pragma once

#include <functional>
#include <istream>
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

/// The same, but a fault is thrown as an InputError.
Game parse_position(std::string_view text);

std::string position_text(const Game& game);

/// Throws InputError, saying how it ended, if the game is over.
void require_playing(const Game& game);

/// Calls `visit` with the first word of each line, as a position, and the rest of the line up to
/// any `#`. Passes over blank lines and comments. Each InputError gets the source and the line.
void read_positions(std::istream& lines, std::string_view source,
                    const std::function<void(const Game&, std::string_view rest)>& visit);

/// The board, top row first, with X for the first player and O for the second.
std::string draw_board(const Board& board);

}  // namespace c4
