#pragma once

#include <array>
#include <optional>
#include <vector>

#include "vision/cell_looks.hpp"
#include "vision/grid.hpp"

namespace c4::vision {

/// How well a grid explains a picture. Costs are negative log-probabilities.
///
/// The discs of a side look alike, are evenly coloured and are mostly vivid. An empty hole looks
/// like the empty holes near it, like the board's surroundings, or like a room, which is mostly
/// dull.
class DiscModel {
 public:
  explicit DiscModel(BoardLooks looks);

  /// Which side is called red makes no difference.
  [[nodiscard]] double cost(const Grid& grid) const;

  /// As it would be if it were a disc, and the board were evenly lit.
  [[nodiscard]] const Look& look(int cell) const { return evenly_lit_[cell]; }
  [[nodiscard]] bool is_obscured(int cell) const { return looks_.obscured[cell]; }

  /// The typical disc of a side that has any.
  [[nodiscard]] std::optional<Look> typical(const Grid& grid, Cell side) const;

  [[nodiscard]] double cost_as_disc(int cell, const Look& typical) const;

  /// Given the empty holes among the cells that follow it.
  [[nodiscard]] double cost_as_empty(int cell, const Grid& grid) const;

 private:
  BoardLooks looks_;
  std::array<Look, cell_count> evenly_lit_;
  std::array<std::array<double, cell_count>, cell_count> likeness_{};  // densities
  std::array<double, cell_count> as_scenery_{};
};

/// As for colours, over both parts of a look.
double unlikeness(const Look& seen, const Look& usual);

struct Labelling {
  Grid grid{};  ///< which side is which is not settled
  double cost = 0;
  std::vector<int> doubtful;
};

/// The grid that obeys gravity and best explains the picture. A cell is doubtful if a grid that
/// differs in it does nearly as well, or if it does not look like what it was taken for.
Labelling label_cells(const DiscModel& model);

Grid with_sides_swapped(Grid grid);

}  // namespace c4::vision
