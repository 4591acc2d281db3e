#pragma once

#include <array>
#include <optional>
#include <vector>

#include "vision/cell_looks.hpp"
#include "vision/grid.hpp"

namespace c4::vision {

/// How well a grid explains a picture. Costs are negative log-probabilities.
///
/// The discs of a side have one colour, which is mostly vivid, and all discs fill their holes in
/// the same way. An empty hole looks like the empty holes near it, like the board's surroundings or
/// its own plastic, or like a room, which is mostly dull.
class DiscModel {
 public:
  explicit DiscModel(BoardLooks looks);

  /// Which side is called red makes no difference.
  [[nodiscard]] double cost(const Grid& grid) const;

  [[nodiscard]] const BoardLooks& looks() const { return looks_; }
  [[nodiscard]] const Look& look(int cell) const { return looks_.cells[cell]; }

  /// Of a cell's colours to another's, if need be in other light.
  [[nodiscard]] double unlikeness(int cell, int other) const {
    return pairs_[cell][other].unlikeness;
  }
  [[nodiscard]] double distance(int cell, int other) const {
    return pairs_[cell][other].patch_distance;
  }

  /// The cell with the most typical disc of a side that has any.
  [[nodiscard]] std::optional<int> typical(const Grid& grid, Cell side) const;

  [[nodiscard]] double cost_as_disc(int cell, int typical) const {
    return pairs_[cell][typical].cost_as_disc;
  }

  /// Given the empty holes among the cells that follow it.
  [[nodiscard]] double cost_as_empty(int cell, const Grid& grid) const;

 private:
  /// Of one cell, given another.
  struct Pair {
    double unlikeness = 0;
    double patch_distance = 0;
    double cost_as_disc = 0;  ///< of the same side; given itself, as the side's typical disc
    double density_of_colours = 0;
    double density_as_empty = 0;
  };

  [[nodiscard]] Pair pair_of(int cell, int other, const Look& other_in_this_light,
                             double appeal) const;
  [[nodiscard]] double density_as_scenery(int cell) const;

  /// A side's typical disc, and the cost of all its discs.
  [[nodiscard]] std::pair<std::optional<int>, double> explain(const Grid& grid, Cell side) const;

  BoardLooks looks_;
  std::array<std::array<Pair, cell_count>, cell_count> pairs_{};
  std::array<double, cell_count> as_scenery_{};  // densities
};

/// Players take turns, but boards are also filled by hand.
double cost_of_counts(const Grid& grid);

/// How much more than this grid any other reading of the cell must cost, for this one to be sure.
/// The less the cell looks like the others of its reading, the more; up to infinity.
double lead_needed(const DiscModel& model, const Grid& grid, int cell);

struct Labelling {
  Grid grid{};  ///< which side is which is not settled
  double cost = 0;
  std::vector<int> doubtful;
};

/// The grid that obeys gravity and best explains the picture. A cell is doubtful if a grid that
/// differs in it does nearly as well.
Labelling label_cells(const DiscModel& model);

Grid with_sides_swapped(Grid grid);

}  // namespace c4::vision
