#pragma once

#include <opencv2/core.hpp>

#include "vision/module.hpp"

namespace c4::vision {

struct ReadBoard {
  Reading reading;
  cv::Matx33d to_picture;  ///< from (column, row)
};

/// Throws InputError unless the picture shows a whole board.
ReadBoard read_board(const cv::Mat3b& picture);

}  // namespace c4::vision
