#include "vision/cell_looks.hpp"

#include <numeric>
#include <optional>

#include "vision/lighting.hpp"

namespace c4::vision {
namespace {

constexpr double usual_radius = 0.3;  // in steps; most boards' holes are at least this large

/// Seen from an angle, the wall of a hole hides part of it. Empty if it hides nearly all.
std::optional<Colour> colour_besides(const Colour& frame, std::vector<Colour> samples) {
  const std::size_t all = samples.size();
  std::erase_if(samples, [&](const Colour& colour) { return is_same_surface(colour, frame); });
  return samples.size() * 4 > all ? std::optional(median(samples)) : std::nullopt;
}

/// Whether a sample has that colour, or that with up to a share of a neighbouring one blurred in.
bool belongs_to(const Colour& colour, const Colour& sample, const Colour& neighbour,
                double share = 0.3) {
  const cv::Vec3d weights(0.3, 1, 1);  // shade changes the light most
  const auto from_colour = [&](const Colour& other) {
    return (cv::Vec3d(other.lab()) - cv::Vec3d(colour.lab())).mul(weights);
  };
  const cv::Vec3d line = from_colour(neighbour);
  const cv::Vec3d offset = from_colour(sample);
  const double along = std::clamp(offset.dot(line) / (line.dot(line) + 1), 0.0, share);
  return cv::norm(offset - (line * along)) <
         8 + (0.2 * cv::norm(from_colour({colour.light - 0.3, 0, 0})));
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
      } else if (std::ranges::none_of(usual, [&](const Colour& one) {
                   return is_same_surface(sample, one) || belongs_to(one, sample, frame);
                 })) {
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

std::bitset<Look::shape_places> shape_of(const Look& look, const std::vector<Colour>& samples,
                                         const Colour& frame) {
  std::bitset<Look::shape_places> shape;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    shape[i] = belongs_to(look.middle, samples[i], frame) ||
               belongs_to(look.rim, samples[i], frame) ||
               belongs_to(look.rim, samples[i], look.middle, 1);
  }
  return shape;
}

Look look_at(const BoardView& view, cv::Point2d place, const Colour& frame) {
  const std::vector<Colour> middle = view.ring(place, 0, 0.45 * view.radius, 50);
  const std::vector<Colour> rim = view.ring(place, 0.65 * view.radius, 0.92 * view.radius, 80);
  const std::optional<Colour> in_middle = colour_besides(frame, middle);
  const std::optional<Colour> at_rim = colour_besides(frame, rim);
  const Colour plain = middle.empty() ? frame : median(middle);
  Look look{.middle = in_middle.value_or(at_rim.value_or(plain)),
            .rim = at_rim.value_or(in_middle.value_or(plain)),
            .patchiness = patchiness_at(view, place, frame),
            .patch = view.ring(place, 0, 0.88 * view.radius, Look::patch_places)};
  if (is_blend(look.rim, look.middle, frame) &&
      look.rim.light > std::min(look.middle.light, frame.light) - 0.35) {
    look.rim = look.middle;
  }
  look.shape = shape_of(look, view.ring(place, 0, view.radius, Look::shape_places), frame);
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

/// Whether something that is not the frame, in any likely light, lies around a hole.
bool is_covered(const BoardView& view, int cell, const Colour& frame) {
  const auto is_not_frame = [&](const Colour& corner) {
    const Lighting lighting = Lighting::at(corner, frame);
    return unlikeness(corner, relit(frame, {}, lighting)) > 7 || lighting.gain < 0.5 ||
           lighting.glare > 0.45;
  };
  return std::ranges::count_if(view.corners(place_of(cell)), is_not_frame) >= 2;
}

bool shows_beside(const BoardView& view, int cell, const Colour& colour, const Colour& frame) {
  const auto is_that = [&](const Colour& sample) {
    return unlikeness(sample, colour, 2) < 6 && !is_same_surface(sample, frame);
  };
  for (int way = 0; way < 9; ++way) {
    const cv::Point step((way % 3) - 1, (way / 3) - 1);
    const cv::Point2d beyond = place_of(cell) + (cv::Point2d(step) * 1.2);
    if (!cv::Rect(0, 0, column_count, row_count).contains(cv::Point(place_of(cell)) + step) &&
        std::ranges::count_if(view.ring(beyond, 0, 0.3, 40), is_that) > 4) {
      return true;
    }
  }
  return false;
}

}  // namespace

BoardLooks looks_of(BoardView view) {
  BoardLooks looks{.has_narrow_holes = view.radius < 0.7 * usual_radius};
  for (int cell = 0; cell < cell_count; ++cell) {
    looks.frames[cell] = median(view.corners(place_of(cell)));
  }
  if (view.radius < usual_radius) {
    fit_to_openings(view, looks.frames);
  }
  const Colour frame = median(looks.frames);
  for (int cell = 0; cell < cell_count; ++cell) {
    looks.cells[cell] = look_at(view, place_of(cell), looks.frames[cell]);
    looks.covered[cell] = view.unseen[cell] && is_covered(view, cell, frame);
    looks.also_beside[cell] =
        shows_beside(view, cell, looks.cells[cell].middle, looks.frames[cell]);
  }
  const auto is_grey = [](const Colour& colour) { return colour.vividness() < 8; };
  looks.is_grey = is_grey(frame) && std::ranges::all_of(looks.cells, is_grey, &Look::rim);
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
