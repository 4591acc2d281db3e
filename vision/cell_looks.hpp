#pragma once

#include <array>
#include <vector>

#include "engine/geometry.hpp"
#include "vision/board_view.hpp"

namespace c4::vision {

/// What shows in a hole. A disc may have a middle of another colour than its rim.
struct Look {
  Colour middle;
  Colour rim;
  double patchiness = 0;   ///< the share of it that breaks its round symmetry
  bool is_ringed = false;  ///< one colour in a whole ring of another, which a room seldom shows
};

struct BoardLooks {
  std::array<Look, cell_count> cells;
  std::array<double, cell_count> lighting{};  ///< how much lighter the frame is there than usual
  std::bitset<cell_count>
      obscured;  ///< by something in front, by the holes' walls, or by a lack of colour
  std::vector<Look> surroundings;  ///< beside and above the board: what empty holes may show too
};

BoardLooks looks_of(BoardView view);

}  // namespace c4::vision
