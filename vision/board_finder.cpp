#include <algorithm>
#include <set>

#include "vision/board_view.hpp"

namespace c4::vision {
namespace {

constexpr std::size_t most_lattices = 12;
constexpr int least_holes = 32;

/// The nodes at which there is a blob, or frame around something else.
std::set<Node> holes_of(const Lattice& lattice, const BoardView& view, cv::Rect area) {
  std::vector<Colour> samples;
  for (const auto& [node, blob] : lattice.blobs) {
    std::ranges::copy(view.corners(cv::Point2d(node.first, node.second)),
                      std::back_inserter(samples));
  }
  std::set<Node> holes;
  if (samples.empty()) {
    return holes;
  }
  const auto is_frame = [frame = median(samples)](const Colour& colour) {
    return is_same_surface(colour, frame);
  };
  for (int x = area.x; x < area.br().x; ++x) {
    for (int y = area.y; y < area.br().y; ++y) {
      const cv::Point2d place(x, y);
      const std::vector<Colour> inside = view.ring(place, 0, 0.8 * view.radius, 40);
      if (lattice.blobs.contains({x, y}) ||
          (view.shows(place) && std::ranges::count_if(view.corners(place), is_frame) >= 3 &&
           std::ranges::count_if(inside, is_frame) < std::ssize(inside) * 2 / 3)) {
        holes.insert({x, y});
      }
    }
  }
  return holes;
}

int count_in(const std::set<Node>& holes, cv::Rect area) {
  return static_cast<int>(std::ranges::count_if(
      holes, [&](const Node& node) { return area.contains(cv::Point(node.first, node.second)); }));
}

/// The 7 by 6 or 6 by 7 nodes with the most holes.
cv::Rect fullest_window(const std::set<Node>& holes, cv::Rect area) {
  cv::Rect best;
  int most = -1;
  for (const cv::Size size : {cv::Size(column_count, row_count), {row_count, column_count}}) {
    for (int x = area.x; x < area.br().x; ++x) {
      for (int y = area.y; y < area.br().y; ++y) {
        if (const int count = count_in(holes, {{x, y}, size}); count > most) {
          best = {{x, y}, size};
          most = count;
        }
      }
    }
  }
  return best;
}

/// Empty if the window is a whole board: holes reach to each of its sides, and no further.
std::string fault_of(cv::Rect window, const std::set<Node>& holes, const BoardView& view) {
  const auto [x, y, width, height] = std::tuple(window.x, window.y, window.width, window.height);
  const std::array<std::pair<cv::Rect, cv::Point>, 4> sides{
      {{{x, y, width, 1}, {0, -1}},
       {{x, y + height - 1, width, 1}, {0, 1}},
       {{x, y, 1, height}, {-1, 0}},
       {{x + width - 1, y, 1, height}, {1, 0}}}};
  bool is_whole = count_in(holes, window) >= least_holes;
  for (const auto& [side, outwards] : sides) {
    const int inside = count_in(holes, side);
    const int outside = count_in(holes, side + outwards);
    if (outside * 3 > side.area() * 2) {
      return "the grid in the picture is larger than 7 columns by 6 rows";
    }
    is_whole &=
        inside > outside + 1 && view.shows(side.tl()) && view.shows(side.br() - cv::Point(1, 1));
  }
  return is_whole ? "" : "the picture shows a grid of holes, but not all of 7 columns by 6 rows";
}

/// Columns run along the window's longer side, and the board is not seen in a mirror.
std::vector<BoardView> views_of(cv::Rect window, const std::set<Node>& holes,
                                const BoardView& view) {
  const cv::Point2d middle(window.x + ((window.width - 1) / 2.0),
                           window.y + ((window.height - 1) / 2.0));
  const auto in_picture = [&](cv::Point2d step) {
    return mapped(view.to_picture, middle + step) - mapped(view.to_picture, middle);
  };
  const cv::Point2d along(window.width == column_count ? 1 : 0,
                          window.width == column_count ? 0 : 1);
  std::vector<BoardView> views;
  for (const double sign : {1, -1}) {
    const cv::Point2d up = cv::Point2d(along.y, along.x) * sign;
    const cv::Point2d right = in_picture(along).cross(in_picture(up)) < 0 ? along : -along;
    const cv::Point2d origin = middle - (right * 3) - (up * 2.5);
    BoardView& turned = views.emplace_back(view);
    turned.to_picture =
        view.to_picture * cv::Matx33d(right.x, up.x, origin.x, right.y, up.y, origin.y, 0, 0, 1);
    for (int cell = 0; cell < cell_count; ++cell) {
      const cv::Point node = origin + (right * place_of(cell).x) + (up * place_of(cell).y);
      turned.unseen[cell] = !holes.contains({node.x, node.y});
    }
  }
  return views;
}

double cell_area(cv::Rect window, const cv::Matx33d& to_picture) {
  const cv::Point2d middle = cv::Point2d(window.tl() + window.br()) / 2;
  const auto step = [&](cv::Point2d way) {
    return mapped(to_picture, middle + way) - mapped(to_picture, middle);
  };
  return std::abs(step({1, 0}).cross(step({0, 1})));
}

bool has_round_holes(const Lattice& lattice) {
  const auto round = std::ranges::count_if(
      lattice.blobs, [](const auto& entry) { return entry.second->is_round; });
  return round * 3 >= std::ssize(lattice.blobs);
}

}  // namespace

Search find_board(const cv::Mat3b& lab) {
  const std::vector<Blob> blobs = find_blobs(lab);
  std::vector<Lattice> lattices = find_lattices(blobs);
  std::erase_if(lattices, [](const Lattice& lattice) { return !has_round_holes(lattice); });
  lattices.resize(std::min(lattices.size(), most_lattices));
  Search search;
  double largest = 0;
  for (const Lattice& lattice : lattices) {
    const BoardView view{.lab = lab, .to_picture = lattice.to_picture, .radius = lattice.radius};
    cv::Rect area;
    for (const auto& [node, blob] : lattice.blobs) {
      area |= cv::Rect(node.first - 3, node.second - 3, 7, 7);
    }
    const std::set<Node> holes = holes_of(lattice, view, area);
    const cv::Rect window = fullest_window(holes, area);
    const std::string fault = fault_of(window, holes, view);
    if (fault.empty()) {
      // The same board comes up again, in lattices that fit it less well.
      if (const double size = cell_area(window, lattice.to_picture); size > 1.5 * largest) {
        largest = size;
        search.views = views_of(window, holes, view);
      }
    }
    search.why_none = search.why_none.empty() ? fault : search.why_none;
  }
  return search;
}

}  // namespace c4::vision
