#include <algorithm>
#include <map>
#include <ranges>

#include "base/lists.hpp"
#include "vision/disc_model.hpp"

namespace c4::vision {
namespace {

constexpr std::size_t starts_refined = 10;

using Sides = std::array<std::optional<int>, 2>;  // the cells with their typical discs

class Labeller {
 public:
  explicit Labeller(const DiscModel& model) : model_(model) {}

  Labelling best() {
    Grid best{};
    for (const Grid& start : starts()) {
      const Grid end = refined(start, 0);
      best = cost(end) < cost(best) ? end : best;
    }
    best = refined(best, 6);
    Labelling labelling{.grid = best, .cost = cost(best)};
    const auto leads = leads_of(best);
    for (int cell = 0; cell < cell_count; ++cell) {
      if (leads[cell] <= lead_needed(model_, best, cell)) {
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
    const auto as = [&](int side) {
      return std::pair(model_.cost_as_disc(cell, sides[side].value_or(cell)),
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
  [[nodiscard]] Grid stacked_like(int sample, int other_sample, double alike) const {
    Grid grid{};
    for (int cell = 0; cell < cell_count; ++cell) {
      const double red = model_.unlikeness(cell, sample);
      const double yellow = model_.unlikeness(cell, other_sample);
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
        for (const double alike : {4, 12}) {
          const Grid grid = stacked_like(sample, other, alike);
          if (!contains(grids, grid) && !contains(grids, with_sides_swapped(grid))) {
            grids.push_back(grid);
          }
        }
      }
    }
    std::ranges::stable_sort(grids, {}, [&](const Grid& grid) { return cost(grid); });
    grids.resize(std::min(grids.size(), starts_refined));
    return grids;
  }

  /// The grids with another height of one column, or with the other side's disc in one cell.
  [[nodiscard]] std::vector<Grid> neighbours(const Grid& grid) const {
    const Sides sides = sides_of(grid);
    std::vector<Grid> grids;
    for (Column column = 0; column < column_count; ++column) {
      for (int height = 0; height <= row_count; ++height) {
        grids.push_back(with_height(grid, column, height, sides));
      }
    }
    for (int cell = 0; cell < cell_count; ++cell) {
      if (grid[cell] != Cell::empty) {
        grids.emplace_back(grid)[cell] = opposite(grid[cell]);
      }
    }
    std::erase(grids, grid);
    return grids;
  }

  /// Steps to a neighbour for as long as that helps. It looks on from the `breadth` most promising,
  /// since one step often upsets the counts and a second mends them.
  Grid refined(Grid grid, std::size_t breadth) {
    const auto by_cost = [&](const Grid& each) { return cost(each); };
    for (;;) {
      std::vector<Grid> grids = neighbours(grid);
      std::ranges::sort(grids, {}, by_cost);
      for (std::size_t i = 0; i < breadth; ++i) {
        grids.push_back(std::ranges::min(neighbours(grids[i]), {}, by_cost));
      }
      const Grid best = std::ranges::min(grids, {}, by_cost);
      if (cost(best) >= cost(grid)) {
        return grid;
      }
      grid = best;
    }
  }

  /// For each cell, how much more the best of the grids that were tried costs if it differs there.
  std::array<double, cell_count> leads_of(const Grid& best) {
    const auto agreement = [&](const Grid& grid) {
      return std::ranges::count_if(std::views::iota(0, cell_count),
                                   [&](int each) { return grid[each] == best[each]; });
    };
    const double least = cost(best);
    std::array<double, cell_count> leads{};
    leads.fill(INFINITY);
    for (const auto& [grid, its_cost] : costs_) {
      // The rules count for more against a grid that the picture alone speaks against too.
      const double of_rules = cost_of_counts(grid) - cost_of_counts(best);
      const double lead = its_cost - least + (of_rules > 0 && its_cost - least > of_rules ? 5 : 0);
      const Grid rival = std::ranges::max({grid, with_sides_swapped(grid)}, {}, agreement);
      for (int cell = 0; cell < cell_count; ++cell) {
        leads[cell] = rival[cell] == best[cell] ? leads[cell] : std::min(leads[cell], lead);
      }
    }
    return leads;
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
