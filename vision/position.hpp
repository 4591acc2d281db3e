#pragma once

#include <optional>
#include <string>

#include "engine/game.hpp"
#include "vision/grid.hpp"

namespace c4::vision {

/// The game behind a grid.
struct Position {
  std::optional<Game> game;     ///< one order of moves that leads to it, if there is any
  Cell first = Cell::red;       ///< who began that game
  std::optional<Cell> to_move;  ///< if the game goes on
  bool is_assumed = false;      ///< whether the other side could be to move as well
  std::string why_no_move;
};

/// Either side may have begun. Where the grid and `to_move` leave that open, Red has.
Position position_of(const Grid& grid, std::optional<Cell> to_move = std::nullopt);

}  // namespace c4::vision
