#pragma once

#include <string>
#include <vector>

#include "vision/board_view.hpp"

namespace c4::vision {

struct Search {
  /// One for each way up, with its holes at (column, row).
  std::vector<BoardView> views;
  std::string why_none;
};

/// Looks for exactly 7 by 6 holes in a picture in 8-bit Lab. Of several boards, it takes the
/// largest.
Search find_board(const cv::Mat3b& lab);

}  // namespace c4::vision
