#include "vision/disc_model.hpp"

#include <utility>

#include "vision/densities.hpp"
#include "vision/lighting.hpp"

namespace c4::vision {
namespace {

constexpr double density_of_a_grey = 5e-3;  // in a picture with no colour
// Degrees of freedom of the t-distributions. Scenery has far heavier tails than discs.
constexpr double freedom_of_discs = 20;
constexpr double freedom_of_scenery = 3.2;

// An empty hole's colour is a mixture, with these weights.
constexpr double weight_of_a_room = 1.5;
constexpr double weight_of_the_plastic = 2;
constexpr double weight_of_a_surrounding = 0.3;
constexpr double weight_of_scenery_among_neighbours = 0.22;

constexpr double share_of_light_that_reaches_a_hole = 0.8;
constexpr double trust_in_shapes = 0.9;
constexpr double patchiness_of_a_plain_disc = 0.1;
constexpr double cost_of_a_ring_around_a_hole = 8;

/// How much likelier two patches are to show one thing than two. It is even at a distance of 7.5.
double odds_of_matching(double patch_distance) { return std::exp(0.19 * (7.5 - patch_distance)); }

double unlikeness_of(const Look& seen, const Look& usual) {
  return (unlikeness(seen.middle, usual.middle) + unlikeness(seen.rim, usual.rim)) / 2;
}

/// How much one empty hole says about the look of another.
double nearness(int cell, int other) {
  const int across = (cell % column_count) - (other % column_count);
  const int up = (cell / column_count) - (other / column_count);
  return std::pow(std::hypot(across, up), -3);
}

}  // namespace

double cost_of_counts(const Grid& grid) {
  const auto gap =
      std::abs(std::ranges::count(grid, Cell::red) - std::ranges::count(grid, Cell::yellow));
  return gap <= 1 ? 0 : 2.4 + (0.8 * static_cast<double>(gap));
}

DiscModel::DiscModel(BoardLooks looks) : looks_(std::move(looks)) {
  const Colour frame = median(looks_.frames);
  // The light at each cell, and last the usual light.
  std::array<Lighting, cell_count + 1> lights;
  std::ranges::transform(looks_.frames, lights.begin(),
                         [&](const Colour& there) { return Lighting::at(there, frame); });
  for (int other = 0; other < cell_count; ++other) {
    const std::vector<Colour> middles = relit(look(other).middle, lights[other], lights);
    const std::vector<Colour> rims = relit(look(other).rim, lights[other], lights);
    const double appeal = looks_.is_grey ? 0.7 : disc_appeal({middles.back(), rims.back()}, frame);
    for (int cell = 0; cell < cell_count; ++cell) {
      pairs_[cell][other] = pair_of(cell, other, {middles[cell], rims[cell]}, appeal);
    }
  }
  for (int cell = 0; cell < cell_count; ++cell) {
    as_scenery_[cell] = density_as_scenery(cell);
  }
}

DiscModel::Pair DiscModel::pair_of(int cell, int other, const Look& other_in_this_light,
                                   double appeal) const {
  const Look& seen = look(cell);
  const Look& usual = look(other);
  // A glossy frame also mirrors light that does not reach the holes, so both are allowed for.
  const auto of_colours = [&](double freedom) {
    return std::lerp(density(seen, usual, freedom), density(seen, other_in_this_light, freedom),
                     share_of_light_that_reaches_a_hole);
  };
  const double distance =
      patch_distance(seen, usual, 0.7 * (looks_.frames[cell].light - looks_.frames[other].light));
  const double patch_odds = odds_of_matching(distance);
  const double shapes = shape_odds(seen, usual);
  Pair pair{
      .unlikeness = std::min(unlikeness_of(seen, usual), unlikeness_of(seen, other_in_this_light)),
      .patch_distance = distance,
      .cost_as_disc = 0.75 * (1.9 - appeal),
      .density_of_colours = of_colours(freedom_of_scenery)};
  pair.density_as_empty =
      pair.density_of_colours * std::lerp(1.0, shapes * patch_odds, trust_in_shapes);
  if (cell == other) {
    // A side's typical disc must be plain, and of a colour that discs have.
    pair.cost_as_disc +=
        (20 * std::max(0.0, seen.patchiness - patchiness_of_a_plain_disc)) -
        std::log(looks_.is_grey ? density_of_a_grey : disc_colour_density(seen, appeal));
  } else {
    // Patches that match show twins even where their colours were badly summed up.
    const double as_twin =
        0.6 * density(usual, usual, freedom_of_discs) * std::exp(-0.55 * distance);
    pair.cost_as_disc +=
        (8 * std::max(0.0, seen.patchiness - patchiness_of_a_plain_disc -
                               std::min(0.15, usual.patchiness))) -
        std::log(((0.85 * of_colours(freedom_of_discs) * shapes) + as_twin) * patch_odds);
  }
  return pair;
}

double DiscModel::density_as_scenery(int cell) const {
  const Look& seen = look(cell);
  double sum =
      (weight_of_a_room * (looks_.is_grey ? density_of_a_grey : room_density(seen))) +
      (weight_of_the_plastic * plastic_density(seen, looks_.frames[cell], freedom_of_scenery));
  double weights = weight_of_a_room + weight_of_the_plastic;
  for (const Look& outside : looks_.surroundings) {
    sum += weight_of_a_surrounding * density(seen, outside, freedom_of_scenery);
    weights += weight_of_a_surrounding;
  }
  // Part of a hole may show a disc that lies behind the board.
  double as_any_other = 0;
  for (int other = 0; other < cell_count; ++other) {
    as_any_other += other == cell ? 0 : pairs_[cell][other].density_of_colours / cell_count;
  }
  return (sum / weights) +
         (0.25 * std::clamp((seen.patchiness - 0.17) / 0.15, 0.0, 1.0) * as_any_other);
}

std::pair<std::optional<int>, double> DiscModel::explain(const Grid& grid, Cell side) const {
  std::array<int, cell_count> room{};
  std::size_t count = 0;
  for (int cell = 0; cell < cell_count; ++cell) {
    if (grid[cell] == side) {
      room[count++] = cell;
    }
  }
  const std::span discs(room.data(), count);
  std::pair<std::optional<int>, double> best;
  for (const int candidate : discs) {
    double total = 0;
    for (const int cell : discs) {
      total += cost_as_disc(cell, candidate);
    }
    if (!best.first || total < best.second) {
      best = {candidate, total};
    }
  }
  return best;
}

std::optional<int> DiscModel::typical(const Grid& grid, Cell side) const {
  return explain(grid, side).first;
}

double DiscModel::cost_as_empty(int cell, const Grid& grid) const {
  double weights = weight_of_scenery_among_neighbours;
  double sum = weights * as_scenery_[cell];
  for (int other = cell + 1; other < cell_count; ++other) {
    if (grid[other] == Cell::empty) {
      weights += nearness(cell, other);
      sum += nearness(cell, other) * pairs_[cell][other].density_as_empty;
    }
  }
  return -std::log(sum / weights) + (look(cell).is_ringed ? cost_of_a_ring_around_a_hole : 0);
}

double DiscModel::cost(const Grid& grid) const {
  const auto [red, of_reds] = explain(grid, Cell::red);
  const auto [yellow, of_yellows] = explain(grid, Cell::yellow);
  double total = cost_of_counts(grid) + of_reds + of_yellows;
  if (red && yellow) {
    // The two sides' discs differ in colour, and not in shape.
    const double plainly_different = looks_.is_grey ? 6 : 20;
    const double gap = std::min(unlikeness(*red, *yellow), unlikeness(*yellow, *red));
    total += (0.5 * std::max(0.0, plainly_different - gap)) -
             std::log(std::lerp(1.0, shape_odds(look(*red), look(*yellow)), trust_in_shapes));
  }
  for (int cell = 0; cell < cell_count; ++cell) {
    total += grid[cell] == Cell::empty ? cost_as_empty(cell, grid) : 0;
  }
  return total;
}

}  // namespace c4::vision
