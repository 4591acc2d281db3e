#pragma once

#include <vector>

#include <opencv2/core.hpp>

namespace c4::vision {

/// A patch that could be a hole or a disc: roughly an ellipse, and unlike what is around it.
struct Blob {
  cv::Point2d centre;
  cv::Matx22d spread;  ///< the covariance of its area
  double area = 0;
  bool is_round = false;  ///< too much so to be a rectangle
  int votes = 1;          ///< the thresholds at which it appeared
};

/// From a picture in 8-bit Lab. Those with the most votes come first.
std::vector<Blob> find_blobs(const cv::Mat3b& lab);

}  // namespace c4::vision
