#include <algorithm>
#include <map>
#include <ranges>

#include "vision/disc_model.hpp"

namespace c4::vision {
namespace {

constexpr std::size_t starts_refined = 6;
constexpr double doubt = 3;  // a rival that is at least a twentieth as probable

using Sides = std::array<std::optional<Look>, 2>;

class Labeller {
 public:
  explicit Labeller(const DiscModel& model) : model_(model) {}

  Labelling best() {
    Grid best{};
    for (const Grid& start : starts()) {
      const Grid end = refined(start);
      best = cost(end) < cost(best) ? end : best;
    }
    best = refined(best);
    Labelling labelling{.grid = best, .cost = cost(best)};
    for (int cell = 0; cell < cell_count; ++cell) {
      if (has_rival(best, cell) || is_odd(best, cell) || is_hidden(best, cell)) {
        labelling.doubtful.push_back(cell);
      }
    }
    return labelling;
  }

 private:
  double cost(const Grid& grid) {
    const auto [known, is_new] = costs_.try_emplace(grid);
    return known->second = is_new ? model_.cost(grid) : known->second;
  }

  [[nodiscard]] Sides sides_of(const Grid& grid) const {
    return {model_.typical(grid, Cell::red), model_.typical(grid, Cell::yellow)};
  }

  /// A side that has no discs yet takes any that the other cannot explain.
  [[nodiscard]] std::pair<double, Cell> as_disc(int cell, const Sides& sides) const {
    constexpr double cost_of_a_new_colour = 13;
    const auto as = [&](int side) {
      return std::pair(sides[side] ? model_.cost_as_disc(cell, *sides[side]) : cost_of_a_new_colour,
                       side == 0 ? Cell::red : Cell::yellow);
    };
    return std::min(as(0), as(1));
  }

  [[nodiscard]] Grid with_height(Grid grid, Column column, int height, const Sides& sides) const {
    for (int row = 0; row < row_count; ++row) {
      const int cell = cell_index(column, row);
      grid[cell] = row < height ? as_disc(cell, sides).second : Cell::empty;
    }
    return grid;
  }

  /// Stacks each column for as long as its cells look like one of two samples.
  [[nodiscard]] Grid stacked_like(int sample, int other_sample) const {
    constexpr double alike = 12;
    Grid grid{};
    for (int cell = 0; cell < cell_count; ++cell) {
      const double red = unlikeness(model_.look(cell), model_.look(sample));
      const double yellow = unlikeness(model_.look(cell), model_.look(other_sample));
      if (std::min(red, yellow) < alike &&
          (cell < column_count || grid[cell - column_count] != Cell::empty)) {
        grid[cell] = red <= yellow ? Cell::red : Cell::yellow;
      }
    }
    return grid;
  }

  /// One side has a disc in the bottom row, and the other has one in the lowest three.
  std::vector<Grid> starts() {
    std::vector<Grid> grids;
    for (int sample = 0; sample < column_count; ++sample) {
      for (int other = sample; other < 3 * column_count; ++other) {
        if (const Grid grid = stacked_like(sample, other);
            std::ranges::count(grids, grid) + std::ranges::count(grids, with_sides_swapped(grid)) ==
            0) {
          grids.push_back(grid);
        }
      }
    }
    std::ranges::stable_sort(grids, {}, [&](const Grid& grid) { return cost(grid); });
    grids.resize(std::min(grids.size(), starts_refined));
    return grids;
  }

  /// Changes the height of a column, or the side of a disc, for as long as that helps.
  Grid refined(Grid grid) {
    for (;;) {
      const Sides sides = sides_of(grid);
      Grid best = grid;
      const auto consider = [&](const Grid& other) {
        best = cost(other) < cost(best) ? other : best;
      };
      for (Column column = 0; column < column_count; ++column) {
        for (int height = 0; height <= row_count; ++height) {
          consider(with_height(grid, column, height, sides));
        }
      }
      for (int cell = 0; cell < cell_count; ++cell) {
        Grid flipped = grid;
        flipped[cell] = opposite(grid[cell]);
        consider(flipped);
      }
      if (best == grid) {
        return grid;
      }
      grid = best;
    }
  }

  bool has_rival(const Grid& best, int cell) {
    const auto agreement = [&](const Grid& grid) {
      return std::ranges::count_if(std::views::iota(0, cell_count),
                                   [&](int each) { return grid[each] == best[each]; });
    };
    return std::ranges::any_of(costs_, [&, limit = cost(best) + doubt](const auto& entry) {
      const auto& [grid, its_cost] = entry;
      return its_cost < limit &&
             std::ranges::max({grid, with_sides_swapped(grid)}, {}, agreement)[cell] != best[cell];
    });
  }

  /// A disc that is unlike its side, or an empty hole that looks more like a disc.
  [[nodiscard]] bool is_odd(const Grid& grid, int cell) const {
    const auto [as_a_disc, side] = as_disc(cell, sides_of(grid));
    const double preference = model_.cost_as_empty(cell, grid) - as_a_disc;
    return grid[cell] == Cell::empty
               ? preference > doubt && model_.typical(grid, side)
               : unlikeness(model_.look(cell), *model_.typical(grid, grid[cell])) > 25;
  }

  /// The lowest empty cell of a column, when a disc in it might not show. With no discs read, it
  /// also might be of a colour too pale to be taken for one.
  [[nodiscard]] bool is_hidden(const Grid& grid, int cell) const {
    if (grid[cell] != Cell::empty ||
        (cell >= column_count && grid[cell - column_count] == Cell::empty)) {
      return false;
    }
    const Look& top = model_.look(cell_index(cell % column_count, row_count - 1));
    return model_.is_obscured(cell) || (grid == Grid{} && unlikeness(model_.look(cell), top) > 4);
  }

  const DiscModel& model_;
  std::map<Grid, double> costs_;  // of every grid that was tried
};

}  // namespace

Grid with_sides_swapped(Grid grid) {
  std::ranges::transform(grid, grid.begin(), opposite);
  return grid;
}

Labelling label_cells(const DiscModel& model) { return Labeller(model).best(); }

}  // namespace c4::vision
