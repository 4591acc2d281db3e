#include "vision/disc_model.hpp"

#include <numbers>
#include <utility>

namespace c4::vision {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double range_of_light = 2;

/// Student's t in three dimensions, whose long tail allows for surprises.
double density(const Colour& seen, const Colour& usual) {
  constexpr double freedom = 7;
  const Tolerance tolerance = Tolerance::around(usual);
  const double base = 1 + (unlikeness(seen, usual) / freedom);
  return 0.07 /
         (tolerance.light * tolerance.vividness * tolerance.hue * base * base * base * base * base);
}

/// Middle and rim are mostly one colour, so together they count once.
double density(const Look& seen, const Look& usual) {
  return std::sqrt(density(seen.middle, usual.middle) * density(seen.rim, usual.rim));
}

double vividness(const Look& look) {
  return std::max(look.middle.vividness(), look.rim.vividness());
}

/// Of the colours in rooms.
double room_density(const Look& look) {
  constexpr double scale = 22;
  return std::pow(1 + std::pow(vividness(look) / scale, 2), -2) /
         (pi * scale * scale * range_of_light);
}

/// From 0 for the colour of no game's discs to 1 for bright plastic. Black is in between.
double disc_appeal(const Look& look) {
  const double if_black = look.middle.light < 3.7 ? 0.4 : 0;
  return std::clamp((vividness(look) - 20) / 35, if_black, 1.0);
}

/// Of the colours that discs are made in.
double disc_colour_density(const Look& look) { return 2e-5 * (0.02 + disc_appeal(look)); }

/// Players take turns, but boards are also filled by hand.
double cost_of_counts(const Grid& grid) {
  const auto gap =
      std::abs(std::ranges::count(grid, Cell::red) - std::ranges::count(grid, Cell::yellow));
  return gap <= 1 ? 0 : 1 + (0.8 * static_cast<double>(gap));
}

double nearness(int cell, int other) {
  const int across = (cell % column_count) - (other % column_count);
  const int up = (cell / column_count) - (other / column_count);
  return 1.0 / ((across * across) + (up * up));
}

}  // namespace

double unlikeness(const Look& seen, const Look& usual) {
  return (unlikeness(seen.middle, usual.middle) + unlikeness(seen.rim, usual.rim)) / 2;
}

DiscModel::DiscModel(BoardLooks looks) : looks_(std::move(looks)), evenly_lit_(looks_.cells) {
  for (int cell = 0; cell < cell_count; ++cell) {
    // Only in part, since a glossy frame also mirrors the light.
    evenly_lit_[cell].middle.light -= 0.6 * looks_.lighting[cell];
    evenly_lit_[cell].rim.light -= 0.6 * looks_.lighting[cell];
    const Look& seen = looks_.cells[cell];
    for (int other = 0; other < cell_count; ++other) {
      likeness_[cell][other] = density(seen, looks_.cells[other]);
    }
    // Of the surroundings too, a room is expected: as if five more samples were of one.
    double sum = 5 * room_density(seen);
    for (const Look& outside : looks_.surroundings) {
      sum += 0.3 * density(seen, outside);
    }
    as_scenery_[cell] = sum / (5 + (0.3 * static_cast<double>(looks_.surroundings.size())));
  }
}

std::optional<Look> DiscModel::typical(const Grid& grid, Cell side) const {
  std::vector<Colour> middles;
  std::vector<Colour> rims;
  std::vector<double> patchiness;
  for (int cell = 0; cell < cell_count; ++cell) {
    if (grid[cell] == side) {
      middles.push_back(look(cell).middle);
      rims.push_back(look(cell).rim);
      patchiness.push_back(look(cell).patchiness);
    }
  }
  if (middles.empty()) {
    return std::nullopt;
  }
  std::ranges::sort(patchiness);
  return Look{median(middles), median(rims), patchiness[(patchiness.size() - 1) / 2]};
}

double DiscModel::cost_as_disc(int cell, const Look& typical) const {
  return -std::log(density(look(cell), typical) / 2) +
         (9 * std::max(0.0, look(cell).patchiness - 0.1 - std::min(0.15, typical.patchiness))) +
         (1.5 * (0.7 - disc_appeal(typical)));
}

double DiscModel::cost_as_empty(int cell, const Grid& grid) const {
  double weights = 1;
  double sum = as_scenery_[cell];
  for (int other = cell + 1; other < cell_count; ++other) {
    if (grid[other] == Cell::empty) {
      weights += nearness(cell, other);
      sum += nearness(cell, other) * likeness_[cell][other];
    }
  }
  return -std::log(sum / weights) + (look(cell).is_ringed ? 3 : 0);
}

double DiscModel::cost(const Grid& grid) const {
  const std::array sides{typical(grid, Cell::red), typical(grid, Cell::yellow)};
  double total = cost_of_counts(grid);
  for (const std::optional<Look>& side : sides) {
    // The typical disc was fitted to these cells, so its colour has to be paid for once.
    total += side ? std::log(density(*side, *side) / disc_colour_density(*side)) : 0;
  }
  if (sides[0] && sides[1]) {
    constexpr double plainly_different = 25;
    const double gap = std::min(unlikeness(*sides[0], *sides[1]), unlikeness(*sides[1], *sides[0]));
    total += 0.5 * std::max(0.0, plainly_different - gap);
  }
  for (int cell = 0; cell < cell_count; ++cell) {
    total += grid[cell] == Cell::empty
                 ? cost_as_empty(cell, grid)
                 : cost_as_disc(cell, *sides[grid[cell] == Cell::red ? 0 : 1]);
  }
  return total;
}

}  // namespace c4::vision
