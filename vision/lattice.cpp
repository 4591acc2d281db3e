#include "vision/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>
#include <optional>
#include <set>

#include <opencv2/calib3d.hpp>

namespace c4::vision {
namespace {

constexpr std::size_t most_seeds = 300;
constexpr std::size_t least_nodes = 10;
constexpr int reach = 9;  // steps from the seed; more than a board has

/// The columns are the two steps of a lattice.
using Steps = cv::Matx22d;

double size_gap(double area, double other) { return std::abs(std::log(area / other)); }

/// The blob that best fits a place and a size, if it is within so much of a step.
const Blob* blob_near(std::span<const Blob> blobs, cv::Point2d place, const Steps& steps,
                      double area, double tolerance) {
  const Steps to_steps = steps.inv();
  const Blob* best = nullptr;
  double least = INFINITY;
  for (const Blob& blob : blobs) {
    const cv::Point2d offset = to_steps * (blob.centre - place);
    if (offset.dot(offset) < tolerance * tolerance && size_gap(blob.area, area) < 0.8) {
      const double misfit = cv::norm(offset) + (0.2 * size_gap(blob.area, area));
      best = misfit < least ? &blob : best;
      least = std::min(least, misfit);
    }
  }
  return best;
}

/// Holes are round, so a blob's own shape undoes the perspective. Then the steps to its neighbours
/// are the shortest, and at right angles.
std::optional<Steps> steps_from(const Blob& seed, std::span<const Blob> blobs) {
  const cv::Matx22d metric = seed.spread.inv() * 0.25;  // in which its radius is 1
  const auto product = [&](cv::Point2d a, cv::Point2d b) { return a.dot(metric * b); };
  const auto length = [&](cv::Point2d step) { return std::sqrt(product(step, step)); };
  std::vector<cv::Point2d> steps;
  for (const Blob& blob : blobs) {
    const cv::Point2d step = blob.centre - seed.centre;
    if (length(step) > 1.8 && length(step) < 6 && size_gap(blob.area, seed.area) < 0.5) {
      steps.push_back(step);
    }
  }
  std::ranges::sort(steps, {}, length);
  for (const cv::Point2d step : steps) {
    if (std::abs(product(step, steps[0])) < 0.45 * length(step) * length(steps[0]) &&
        length(step) < 1.7 * length(steps[0])) {
      return Steps(steps[0].x, step.x, steps[0].y, step.y);
    }
  }
  return std::nullopt;
}

/// Walks from blob to blob. Each step is like the one before it, which follows the perspective.
std::map<Node, const Blob*> grow(const Blob& seed, const Steps& first,
                                 std::span<const Blob> blobs) {
  std::map<Node, const Blob*> found{{{0, 0}, &seed}};
  std::deque<std::pair<Node, Steps>> open{{{0, 0}, first}};
  for (; !open.empty(); open.pop_front()) {
    const auto [node, steps] = open.front();
    const Blob& from = *found.at(node);
    for (const cv::Point way : {cv::Point(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      const Node next{node.first + way.x, node.second + way.y};
      if (found.contains(next) || std::max(std::abs(next.first), std::abs(next.second)) > reach) {
        continue;
      }
      const cv::Point2d expected = from.centre + (steps * cv::Point2d(way));
      if (const Blob* blob = blob_near(blobs, expected, steps, from.area, 0.22)) {
        const cv::Point2d miss = (blob->centre - expected) * 0.5;
        found[next] = blob;
        open.emplace_back(next, steps + (cv::Matx21d(miss.x, miss.y) * cv::Matx12d(way.x, way.y)));
      }
    }
  }
  return found;
}

Steps steps_at(const cv::Matx33d& to_picture, Node node) {
  const cv::Point2d place(node.first, node.second);
  const auto step = [&](cv::Point2d half) {
    return mapped(to_picture, place + half) - mapped(to_picture, place - half);
  };
  return {step({0.5, 0}).x, step({0, 0.5}).x, step({0.5, 0}).y, step({0, 0.5}).y};
}

/// Fits the perspective to the blobs, and then takes all blobs that fit it, also beyond a gap.
std::optional<Lattice> refit(const std::map<Node, const Blob*>& known,
                             std::span<const Blob> blobs) {
  if (known.size() < least_nodes) {
    return std::nullopt;
  }
  std::vector<cv::Point2d> nodes;
  std::vector<cv::Point2d> centres;
  for (const auto& [node, blob] : known) {
    nodes.emplace_back(node.first, node.second);
    centres.push_back(blob->centre);
  }
  // Fitted from the picture to the lattice, so that the tolerance is in steps.
  const cv::Mat fitted = cv::findHomography(centres, nodes, cv::RANSAC, 0.13, cv::noArray(), 100);
  if (fitted.empty()) {
    return std::nullopt;
  }
  Lattice lattice{.to_picture = cv::Matx33d(fitted).inv()};
  std::vector<double> shares;
  shares.reserve(known.size());
  for (const auto& [node, blob] : known) {
    shares.push_back(blob->area / std::abs(cv::determinant(steps_at(lattice.to_picture, node))));
  }
  std::ranges::sort(shares);
  const double share = shares[shares.size() / 2];
  lattice.radius = std::sqrt(share / std::numbers::pi);
  for (int x = -reach; x <= reach; ++x) {
    for (int y = -reach; y <= reach; ++y) {
      const Steps steps = steps_at(lattice.to_picture, {x, y});
      if (const Blob* blob = blob_near(blobs, mapped(lattice.to_picture, cv::Point2d(x, y)), steps,
                                       share * std::abs(cv::determinant(steps)), 0.17)) {
        lattice.blobs[{x, y}] = blob;
      }
    }
  }
  return lattice;
}

}  // namespace

std::vector<Lattice> find_lattices(std::span<const Blob> blobs) {
  constexpr int seeds_per_lattice = 6;
  std::vector<Lattice> lattices;
  std::map<const Blob*, int> uses;
  for (const Blob& seed : blobs.first(std::min(blobs.size(), most_seeds))) {
    const std::optional<Steps> steps =
        uses[&seed] < seeds_per_lattice ? steps_from(seed, blobs) : std::nullopt;
    std::optional<Lattice> lattice = steps ? refit(grow(seed, *steps, blobs), blobs) : std::nullopt;
    for (int round = 0; round < 2 && lattice; ++round) {
      lattice = refit(lattice->blobs, blobs);
    }
    if (lattice) {
      for (const auto& [node, blob] : lattice->blobs) {
        ++uses[blob];
      }
      lattices.push_back(std::move(*lattice));
    }
  }
  std::ranges::stable_sort(lattices, std::greater(),
                           [](const Lattice& lattice) { return lattice.blobs.size(); });
  return lattices;
}

}  // namespace c4::vision
