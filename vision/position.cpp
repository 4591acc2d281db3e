#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "engine/history.hpp"
#include "vision/grid.hpp"

namespace c4::vision {
namespace {

Bitboard discs_of(const Grid& grid, Cell side) {
  Bitboard discs = 0;
  for (int cell = 0; cell < cell_count; ++cell) {
    discs |= grid[cell] == side ? numbered_cell(cell) : 0;
  }
  return discs;
}

std::string counts_text(const Grid& grid) {
  return fmt::format("red has {} and yellow {}",
                     counted(std::ranges::count(grid, Cell::red), "disc"),
                     std::ranges::count(grid, Cell::yellow));
}

/// What shows at a glance that no game leads here.
std::string plain_fault(const Grid& grid) {
  for (int cell = column_count; cell < cell_count; ++cell) {
    if (grid[cell] != Cell::empty && grid[cell - column_count] == Cell::empty) {
      return fmt::format("the disc at {} has nothing under it", cell_text(cell));
    }
  }
  const auto lead = std::ranges::count(grid, Cell::red) - std::ranges::count(grid, Cell::yellow);
  return std::abs(lead) > 1 ? counts_text(grid) + ", which no game leads to" : "";
}

/// What shows, without trying orders of moves, that the game cannot go on.
std::string plain_obstacle(const Grid& grid, std::optional<Cell> to_move) {
  const auto reds = std::ranges::count(grid, Cell::red);
  const auto yellows = std::ranges::count(grid, Cell::yellow);
  const bool red_won = has_line(discs_of(grid, Cell::red));
  const bool yellow_won = has_line(discs_of(grid, Cell::yellow));
  if (red_won || yellow_won) {
    return red_won && yellow_won ? "both sides have four in a row, which no game leads to"
                                 : fmt::format("{} has four in a row", red_won ? "red" : "yellow");
  }
  if (reds + yellows == cell_count) {
    return "the board is full";
  }
  if (to_move && reds != yellows && (reds > yellows) == (to_move == Cell::red)) {
    return fmt::format("{}, so {} cannot be to move", counts_text(grid), cell_names.of(*to_move));
  }
  return "";
}

}  // namespace

Position position_of(const Grid& grid, std::optional<Cell> to_move) {
  if (const std::string fault = plain_fault(grid); !fault.empty()) {
    return {.why_no_move = fault};
  }
  Position position{.why_no_move = plain_obstacle(grid, to_move)};
  const bool is_first_to_move = (cell_count - std::ranges::count(grid, Cell::empty)) % 2 == 0;
  for (const Cell first : {Cell::yellow, Cell::red}) {
    const Cell mover = is_first_to_move ? first : opposite(first);
    const std::optional<Game> game =
        game_leading_to(discs_of(grid, first), discs_of(grid, opposite(first)));
    if (game && !game->board().is_over() && to_move.value_or(mover) == mover) {
      position = {.game = game,
                  .first = first,
                  .to_move = mover,
                  .is_assumed = position.to_move.has_value()};
    } else if (game && !position.to_move) {
      position.game = game;
      position.first = first;
    }
  }
  if (!position.to_move && position.why_no_move.empty()) {
    position.why_no_move =
        "no order of moves leads to these discs" +
        (to_move ? fmt::format(" with {} to move", cell_names.of(*to_move)) : "");
  }
  return position;
}

}  // namespace c4::vision
