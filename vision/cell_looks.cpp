#include "vision/cell_looks.hpp"

#include <numeric>
#include <optional>

namespace c4::vision {
namespace {

constexpr double usual_radius = 0.3;  // in steps; most boards' holes are at least this large

/// Seen from an angle, the wall of a hole hides part of it. Empty if it hides nearly all.
std::optional<Colour> colour_besides(const Colour& frame, std::vector<Colour> samples) {
  const std::size_t all = samples.size();
  std::erase_if(samples, [&](const Colour& colour) { return is_same_surface(colour, frame); });
  return samples.size() * 4 > all ? std::optional(median(samples)) : std::nullopt;
}

/// A little wall counts for little, since a disc has some in front of it too.
double patchiness_at(const BoardView& view, cv::Point2d place, const Colour& frame) {
  constexpr int ring_count = 5;
  std::array<std::vector<Colour>, ring_count> rings;
  std::array<Colour, ring_count> usual;
  for (int i = 0; i < ring_count; ++i) {
    const double width = 0.9 * view.radius / ring_count;
    rings[i] = view.ring(place, i * width, (i + 1) * width, 5 * ((2 * i) + 1));
    usual[i] = colour_besides(frame, rings[i]).value_or(frame);
  }
  double odd = 0;
  double wall = 0;
  double all = 0;
  for (const std::vector<Colour>& ring : rings) {
    for (const Colour& sample : ring) {
      all += 1;
      if (is_same_surface(sample, frame)) {
        wall += 1;
      } else if (std::ranges::none_of(
                     usual, [&](const Colour& one) { return is_same_surface(sample, one); })) {
        odd += 1;
      }
    }
  }
  return all == 0 ? 1 : (odd / all) + std::pow(wall / all, 1.5);
}

/// Whether its hue is one that blur could make of the two.
bool is_blend(const Colour& colour, const Colour& from, const Colour& to) {
  const cv::Point2d line(to.a - from.a, to.b - from.b);
  const cv::Point2d offset(colour.a - from.a, colour.b - from.b);
  const double along = std::clamp(offset.dot(line) / (line.dot(line) + 1), 0.0, 1.0);
  return cv::norm(offset - (line * along)) < 16;
}

Look look_at(const BoardView& view, cv::Point2d place, const Colour& frame) {
  const std::vector<Colour> middle = view.ring(place, 0, 0.45 * view.radius, 50);
  const std::vector<Colour> rim = view.ring(place, 0.65 * view.radius, 0.92 * view.radius, 80);
  const std::optional<Colour> in_middle = colour_besides(frame, middle);
  const std::optional<Colour> at_rim = colour_besides(frame, rim);
  Look look{.middle = in_middle.value_or(at_rim.value_or(frame)),
            .rim = at_rim.value_or(in_middle.value_or(frame)),
            .patchiness = patchiness_at(view, place, frame)};
  if (is_blend(look.rim, look.middle, frame)) {
    look.rim = look.middle;
  }
  const auto is_middle = [&](const Colour& colour) { return is_same_surface(colour, look.middle); };
  const auto is_other = [&](const Colour& colour) {
    return !is_middle(colour) && !is_blend(colour, look.middle, frame);
  };
  look.is_ringed = in_middle &&
                   std::ranges::count_if(middle, is_middle) > std::ssize(middle) * 4 / 5 &&
                   std::ranges::count_if(rim, is_other) > std::ssize(rim) * 3 / 5;
  return look;
}

/// For each cell, how many of 30 samples in a ring are not frame.
std::array<int, cell_count> openness(const BoardView& view, std::span<const Colour> frames,
                                     cv::Point2d shift, double inner, double outer) {
  std::array<int, cell_count> counts{};
  for (int cell = 0; cell < cell_count; ++cell) {
    for (const Colour& colour : view.ring(place_of(cell) + shift, inner, outer, 30)) {
      counts[cell] += is_same_surface(colour, frames[cell]) ? 0 : 1;
    }
  }
  return counts;
}

/// The lattice may rest on less than whole holes: on the slivers that their walls leave open, or
/// on the middles of discs. This moves and widens its holes to take in what is not frame.
void fit_to_openings(BoardView& view, std::span<const Colour> frames) {
  cv::Point2d best;
  int most = 0;
  for (int x = -4; x <= 4; ++x) {
    for (int y = -4; y <= 4; ++y) {
      const cv::Point2d shift = cv::Point2d(x, y) * 0.06;
      const auto counts = openness(view, frames, shift, 0, usual_radius);
      const int open = std::reduce(counts.begin(), counts.end());
      best = open > most ? shift : best;
      most = std::max(most, open);
    }
  }
  view.to_picture = view.to_picture * cv::Matx33d(1, 0, best.x, 0, 1, best.y, 0, 0, 1);
  const auto is_open_at = [&](double radius) {
    return std::ranges::count_if(openness(view, frames, {}, radius, radius),
                                 [](int count) { return count > 20; }) >= 4;
  };
  while (view.radius < 0.42 && (view.radius < 0.24 || is_open_at(view.radius))) {
    view.radius += 0.02;
  }
}

}  // namespace

BoardLooks looks_of(BoardView view) {
  std::array<Colour, cell_count> frames;
  for (int cell = 0; cell < cell_count; ++cell) {
    frames[cell] = median(view.corners(place_of(cell)));
  }
  BoardLooks looks{.obscured = view.unseen};
  if (view.radius < 0.7 * usual_radius) {
    looks.obscured.set();
  }
  if (view.radius < usual_radius) {
    fit_to_openings(view, frames);
  }
  const Colour frame = median(frames);
  for (int cell = 0; cell < cell_count; ++cell) {
    looks.cells[cell] = look_at(view, place_of(cell), frames[cell]);
    looks.lighting[cell] = frames[cell].light - frame.light;
  }
  const auto is_grey = [](const Colour& colour) { return colour.vividness() < 8; };
  if (is_grey(frame) && std::ranges::all_of(looks.cells, is_grey, &Look::rim)) {
    looks.obscured.set();
  }
  const auto look_outside = [&](cv::Point2d place) {
    if (view.shows(place)) {
      looks.surroundings.push_back(look_at(view, place, frame));
    }
  };
  for (int row = 0; row < row_count; ++row) {
    look_outside(cv::Point2d(-1.6, row));
    look_outside(cv::Point2d(column_count + 0.6, row));
  }
  for (Column column = 0; column < column_count; ++column) {
    look_outside(cv::Point2d(column, row_count + 0.6));
  }
  return looks;
}

}  // namespace c4::vision
