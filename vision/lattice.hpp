#pragma once

#include <map>
#include <span>
#include <utility>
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

using Node = std::pair<int, int>;

inline cv::Point2d mapped(const cv::Matx33d& homography, cv::Point2d point) {
  const cv::Vec3d image = homography * cv::Vec3d(point.x, point.y, 1);
  return {image[0] / image[2], image[1] / image[2]};
}

/// Blobs on a square grid that is seen in perspective. Its extent and its way up are still open.
struct Lattice {
  cv::Matx33d to_picture;
  std::map<Node, const Blob*> blobs;
  double radius = 0;  ///< of the typical blob, in steps
};

/// The largest first.
std::vector<Lattice> find_lattices(std::span<const Blob> blobs);

}  // namespace c4::vision
