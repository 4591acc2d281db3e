#include "vision/grid.hpp"

namespace c4::vision {

std::optional<std::vector<Game>> other_games(const Grid& grid, std::span<const int> doubtful,
                                             std::optional<Cell> to_move) {
  constexpr std::size_t most_cells = 8;
  constexpr std::size_t most_games = 20;
  if (doubtful.size() > most_cells) {
    return std::nullopt;
  }
  std::vector<Grid> grids{grid};
  for (const int cell : doubtful) {
    for (std::size_t i = 0, count = grids.size(); i < count; ++i) {
      for (const Cell value : {Cell::empty, Cell::red, Cell::yellow}) {
        if (value != grid[cell]) {
          Grid changed = grids[i];
          changed[cell] = value;
          grids.push_back(changed);
        }
      }
    }
  }
  std::vector<Game> games;
  for (const Grid& other : std::span(grids).subspan(1)) {
    const Position position = position_of(other, to_move);
    if (position.game && (position.to_move || position.game->board().is_over())) {
      games.push_back(*position.game);
    }
    if (games.size() > most_games) {
      return std::nullopt;
    }
  }
  return games;
}

}  // namespace c4::vision
