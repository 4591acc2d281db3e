#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.hpp"
#include "engine/game.hpp"
#include "engine/geometry.hpp"

namespace c4::vision {

/// `red` is the redder discs, or the darker if neither are reddish, and `yellow` the others.
enum class Cell : std::uint8_t { empty, red, yellow };
inline constexpr Names<Cell, 3> cell_names{{"empty", "red", "yellow"}};
inline constexpr std::string_view cell_letters = ".RY";

constexpr Cell opposite(Cell cell) {
  return cell == Cell::empty ? cell : static_cast<Cell>(3 - static_cast<int>(cell));
}

/// What a board shows, whether or not a game could lead to it. Cell 7 * row + column, from the
/// bottom left.
using Grid = std::array<Cell, cell_count>;

constexpr int cell_index(Column column, int row) { return (row * column_count) + column; }

/// Top row first.
std::vector<std::string> grid_rows(const Grid& grid);

/// Reads six rows, top first, on lines of their own or between slashes. Throws InputError.
Grid parse_grid(std::string_view text);

struct Correction {
  int cell = 0;
  Cell value = Cell::empty;
};

/// Reads `COLUMN,ROW=red`, where both count from 1 at the bottom left. Throws InputError.
Correction parse_correction(std::string_view text);

/// "4,1", as a correction names it.
std::string cell_text(int cell);

/// A name or its letter. Throws InputError.
Cell parse_cell(std::string_view text);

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

/// The other games that the board may show, if its doubtful cells could hold anything. Nothing if
/// there are too many to weigh.
std::optional<std::vector<Game>> other_games(const Grid& grid, std::span<const int> doubtful,
                                             std::optional<Cell> to_move);

}  // namespace c4::vision
