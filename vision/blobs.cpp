#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include <opencv2/imgproc.hpp>

#include "base/workers.hpp"
#include "vision/lattice.hpp"

namespace c4::vision {
namespace {

constexpr double least_area = 30;
constexpr double cell_room = 35;  // no hole of a whole board takes more than 1 part in so many
constexpr std::size_t most_blobs = 3000;

std::optional<Blob> blob_of(const std::vector<cv::Point>& outline, double most_area) {
  const double area = cv::contourArea(outline);
  if (area < least_area || area > most_area) {
    return std::nullopt;
  }
  std::vector<cv::Point> hull;
  cv::convexHull(outline, hull);
  const cv::Moments moments = cv::moments(hull);
  const cv::Matx22d spread =
      cv::Matx22d(moments.mu20, moments.mu11, moments.mu11, moments.mu02) * (1 / moments.m00);
  const double root = std::sqrt(cv::determinant(spread));
  // No shape has more area for its spread than an ellipse. A rectangle has 95.5% of that.
  const double roundness = moments.m00 / (4 * std::numbers::pi * root);
  const bool is_too_flat = cv::trace(spread) > 4.2 * root;  // about 4 to 1
  if (area < 0.82 * moments.m00 || roundness < 0.96 || is_too_flat) {
    return std::nullopt;
  }
  return Blob{.centre = {moments.m10 / moments.m00, moments.m01 / moments.m00},
              .spread = spread,
              .area = moments.m00,
              .is_round = roundness > 0.988};
}

std::vector<Blob> blobs_in(const cv::Mat1b& mask) {
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(mask, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
  std::vector<Blob> blobs;
  for (const std::vector<cv::Point>& outline : outlines) {
    if (const auto blob = blob_of(outline, static_cast<double>(mask.total()) / cell_room)) {
      blobs.push_back(*blob);
    }
  }
  return blobs;
}

struct Cut {
  cv::Mat1b channel;
  double level = 0;
};

/// Whatever the frame's colour, some level of lightness or of a hue parts it from each hole.
std::vector<Cut> cuts_through(const cv::Mat3b& lab) {
  std::vector<cv::Mat> channels;
  cv::split(lab, channels);
  for (const double sign : {1, -1}) {
    cv::Mat between;
    cv::addWeighted(channels[1], 0.7, channels[2], 0.7 * sign, 128 * (0.3 - (0.7 * sign)), between);
    channels.push_back(between);
  }
  std::vector<Cut> cuts;
  for (std::size_t i = 0; i < channels.size(); ++i) {
    double low = 0;
    double high = 0;
    cv::minMaxLoc(channels[i], &low, &high);
    const double step = std::max(4.0, (high - low) / (i < 3 ? 18 : 10));
    for (int level = 1; low + (level * step) < high; ++level) {
      cuts.push_back({.channel = channels[i], .level = low + (level * step)});
    }
  }
  return cuts;
}

/// Sightings of one patch become one blob, with their mean centre.
std::vector<Blob> merged(std::vector<Blob> sightings) {
  std::ranges::stable_sort(sightings, {}, [](const Blob& blob) { return blob.centre.x; });
  std::vector<Blob> blobs;
  for (auto first = sightings.begin(); first != sightings.end(); ++first) {
    if (first->votes == 0) {
      continue;
    }
    Blob& blob = blobs.emplace_back(*first);
    const double reach = 0.2 * std::sqrt(first->area);
    for (auto other = first + 1;
         other != sightings.end() && other->centre.x < first->centre.x + reach; ++other) {
      if (other->votes > 0 && cv::norm(other->centre - blob.centre) < reach &&
          std::abs(std::log(other->area / blob.area)) < 0.4) {
        const double weight = 1.0 / ++blob.votes;
        blob.centre += (other->centre - blob.centre) * weight;
        blob.spread += (other->spread - blob.spread) * weight;
        blob.area += (other->area - blob.area) * weight;
        blob.is_round |= other->is_round;
        other->votes = 0;
      }
    }
  }
  std::ranges::stable_sort(blobs, std::greater(), &Blob::votes);
  blobs.resize(std::min(blobs.size(), most_blobs));
  return blobs;
}

}  // namespace

std::vector<Blob> find_blobs(const cv::Mat3b& lab) {
  cv::Mat3b smooth;
  cv::GaussianBlur(lab, smooth, {}, 1);
  const std::vector<Cut> cuts = cuts_through(smooth);
  std::vector<std::vector<Blob>> found(cuts.size());
  Workers(threads_or_all_cores(0)).for_each(cuts.size(), [&](std::size_t i) {
    found[i] = blobs_in(cuts[i].channel > cuts[i].level);
  });
  std::vector<Blob> sightings;
  for (const std::vector<Blob>& some : found) {
    sightings.insert(sightings.end(), some.begin(), some.end());
  }
  return merged(std::move(sightings));
}

}  // namespace c4::vision
