#pragma once

#include <array>
#include <bitset>
#include <vector>

#include "engine/geometry.hpp"
#include "vision/board_view.hpp"

namespace c4::vision {

/// What shows in a hole. A disc may have a middle of another colour than its rim.
struct Look {
  static constexpr int shape_places = 128;
  static constexpr int patch_places = 64;

  Colour middle;
  Colour rim;
  double patchiness = 0;   ///< the share of it that breaks its round symmetry
  bool is_ringed = false;  ///< one colour in a whole ring of another, which a room seldom shows
  std::bitset<shape_places> shape;  ///< the places in the hole that have those two colours
  std::vector<Colour> patch;        ///< at places that are the same for every hole

  [[nodiscard]] bool is_dark() const { return rim.vividness() < 20 && rim.light < 3.7; }
};

struct BoardLooks {
  std::array<Look, cell_count> cells;
  std::array<Colour, cell_count> frames;  ///< the plastic around each
  std::bitset<cell_count> covered;        ///< by something in front
  std::bitset<cell_count> also_beside;    ///< outer cells whose colour goes on past the board
  std::vector<Look> surroundings;  ///< beside and above the board: what empty holes may show too
  bool is_grey = false;            ///< whether the picture has no colour
  bool has_narrow_holes = false;   ///< as from a steep angle, where their walls hide much
};

BoardLooks looks_of(BoardView view);

}  // namespace c4::vision
