#pragma once

#include <vector>

#include "vision/disc_model.hpp"

namespace c4::vision {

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
