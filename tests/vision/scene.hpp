#pragma once

#include <optional>

#include <opencv2/core.hpp>

#include "engine/random.hpp"
#include "vision/grid.hpp"

namespace c4::vision {

/// A board in a room, for tests to render. Colours are blue, green and red.
struct Scene {
  Grid grid{};
  cv::Size holes{column_count, row_count};
  bool has_square_holes = false;
  cv::Scalar frame{170, 70, 20};
  cv::Scalar red{35, 35, 205};
  cv::Scalar yellow{30, 205, 240};
  std::optional<std::array<cv::Scalar, 2>> middles;  ///< of two-coloured discs
  double back = 0.55;       ///< how bright the back plate is, beside the front one
  double tray = 0;          ///< how many steps high a part of the board's plastic stands behind it
  double thickness = 0.26;  ///< of the board, in steps
  double radius = 0.38;     ///< of a hole, in steps
  double width = 0.6;       ///< of the board, as a share of the picture's height
  cv::Point2d shift;        ///< from the middle, in the same unit
  double yaw = 0;           ///< in degrees
  double pitch = 0;
  double roll = 0;
  int clutter = 0;  ///< things behind the board
  double room_light = 1;
  int loose_discs = 0;  ///< on the table behind it
  double flash = 0;     ///< how much brighter one spot is
  double exposure = 1;
  double shade = 0;   ///< how much darker one side is
  double warmth = 0;  ///< of the light
  double glare = 0;
  double blur = 0.6;
  double noise = 2;
  bool is_grey = false;
  cv::Size size{1000, 750};
  Rng rng;
};

/// A position of a random game on one of several makes of board, seen from anywhere in any light.
Scene random_scene(Rng rng);

/// Whether a reading has the scene's discs. Which side is called red may be beyond telling: in
/// grey, with two colours on each disc, or when only one side has played.
bool is_right(const Grid& reading, const Scene& scene);

/// As a JPEG would leave it.
cv::Mat3b render(const Scene& scene);

}  // namespace c4::vision
