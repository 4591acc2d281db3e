#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "engine/geometry.hpp"
#include "vision/colour.hpp"
#include "vision/lattice.hpp"

namespace c4::vision {

inline cv::Point2d place_of(int cell) {
  return cv::Point(cell % column_count, cell / column_count);
}

/// A picture, seen from the plane of a board. Holes are at whole coordinates.
struct BoardView {
  cv::Mat3b lab;
  cv::Matx33d to_picture;
  double radius = 0;               ///< of a hole
  std::bitset<cell_count> unseen;  ///< cells where no hole was made out

  [[nodiscard]] bool shows(cv::Point2d place) const {
    return cv::Rect2d(0, 0, lab.cols - 1, lab.rows - 1).contains(mapped(to_picture, place));
  }

  /// From a row's middle to the next one's, in the picture.
  [[nodiscard]] cv::Point2d up() const {
    return mapped(to_picture, {3, 3}) - mapped(to_picture, {3, 2});
  }

  /// Evenly spread samples of as much of a ring as is in the picture.
  [[nodiscard]] std::vector<Colour> ring(cv::Point2d centre, double inner, double outer,
                                         int count) const {
    constexpr double golden_angle = 2.399963;
    std::vector<Colour> colours;
    for (int i = 0; i < count; ++i) {
      const double distance = std::sqrt(std::lerp(inner * inner, outer * outer, (i + 0.5) / count));
      const cv::Point2d place =
          centre + (cv::Point2d(std::cos(i * golden_angle), std::sin(i * golden_angle)) * distance);
      if (shows(place)) {
        colours.push_back(Colour::of(lab(cv::Point(mapped(to_picture, place)))));
      }
    }
    return colours;
  }

  /// Where the frame is widest: between a hole and those diagonally next to it.
  [[nodiscard]] std::vector<Colour> corners(cv::Point2d centre) const {
    std::vector<Colour> colours;
    for (const cv::Point2d way : {cv::Point2d(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
      if (const std::vector<Colour> patch = ring(centre + (way * 0.45), 0, 0.08, 7);
          !patch.empty()) {
        colours.push_back(median(patch));
      }
    }
    return colours;
  }
};

struct Search {
  /// One for each way up, with its holes at (column, row).
  std::vector<BoardView> views;
  std::string why_none;
};

/// Looks for exactly 7 by 6 holes in a picture in 8-bit Lab. Of several boards, it takes the
/// largest.
Search find_board(const cv::Mat3b& lab);

}  // namespace c4::vision
