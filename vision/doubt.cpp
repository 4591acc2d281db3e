#include <algorithm>

#include "vision/disc_model.hpp"

namespace c4::vision {
namespace {

// A lead of 3.5 makes a rival a thirtieth as probable, if the model is right. Around an odd cell
// it is less often right.
constexpr double usual_lead = 3.5;
constexpr double lead_if_suspect = 7;
constexpr double lead_if_odd = 10.5;
constexpr double never_enough = INFINITY;

using Measure = double (DiscModel::*)(int, int) const;

/// To the nearest of the others, or 0 if there are none.
double to_nearest(const DiscModel& model, Measure measure, int cell, std::span<const int> others) {
  std::optional<double> least;
  for (const int other : others) {
    if (other != cell) {
      least = std::min(least.value_or(INFINITY), (model.*measure)(cell, other));
    }
  }
  return least.value_or(0);
}

std::vector<int> cells_where(const auto& condition) {
  std::vector<int> cells;
  for (int cell = 0; cell < cell_count; ++cell) {
    if (condition(cell)) {
      cells.push_back(cell);
    }
  }
  return cells;
}

/// Whether it fills much less of its hole than most things do, as a disc behind the board would.
bool is_partial(const DiscModel& model, const Grid& grid, int cell) {
  const auto falls_short = [&](const std::vector<int>& cells, double share) {
    const auto fill = [&](int each) { return static_cast<double>(model.look(each).shape.count()); };
    const auto fuller = std::ranges::count_if(
        cells, [&](int other) { return fill(other) > fill(cell) + (share * Look::shape_places); });
    return fuller * 4 >= std::ssize(cells);
  };
  return falls_short(cells_where([](int) { return true; }), 0.32) ||
         falls_short(cells_where([&](int each) { return grid[each] != Cell::empty; }), 0.25);
}

double lead_for_disc(const DiscModel& model, const Grid& grid, int cell) {
  const auto to_own_side = [&](Measure measure, int disc) {
    return to_nearest(model, measure, disc,
                      cells_where([&](int other) { return grid[other] == grid[disc]; }));
  };
  const double unlikeness = to_own_side(&DiscModel::unlikeness, cell);
  if (unlikeness > 20) {
    return never_enough;
  }
  std::vector<double> distances;
  for (const int disc : cells_where([&](int each) { return grid[each] != Cell::empty; })) {
    distances.push_back(to_own_side(&DiscModel::distance, disc));
  }
  std::ranges::sort(distances);
  if (to_own_side(&DiscModel::distance, cell) > distances[(distances.size() - 1) / 2] + 4.5) {
    return lead_if_odd;
  }
  const bool is_alone = std::ranges::count(grid, grid[cell]) == 1;
  return unlikeness > 8 || is_alone || is_partial(model, grid, cell) ||
                 model.looks().also_beside[cell]
             ? lead_if_suspect
             : usual_lead;
}

/// Whether it is covered, and so is every empty hole under it.
bool is_out_of_sight(const DiscModel& model, const Grid& grid, int cell) {
  for (; cell >= 0 && grid[cell] == Cell::empty; cell -= column_count) {
    if (!model.looks().covered[cell]) {
      return false;
    }
  }
  return true;
}

double lead_for_empty(const DiscModel& model, const Grid& grid, int cell) {
  const std::vector<int> higher_up = cells_where(
      [&](int each) { return each >= column_count && grid[each - column_count] == Cell::empty; });
  const Look& look = model.look(cell);
  // With few discs to go by, a whole side can be missed, or the board's lowest row.
  const bool has_few_discs = std::ranges::count(grid, Cell::empty) >= cell_count - 3;
  if (has_few_discs && look.rim.vividness() > 40 &&
      model.cost_as_empty(cell, grid) > model.cost_as_disc(cell, cell) + 3.5) {
    return never_enough;
  }
  if (model.looks().is_grey || is_out_of_sight(model, grid, cell)) {
    return never_enough;
  }
  if (std::ranges::binary_search(higher_up, cell)) {
    return usual_lead;
  }
  const bool may_be_a_dark_disc = look.is_dark() && look.patchiness < 0.15 &&
                                  to_nearest(model, &DiscModel::unlikeness, cell, higher_up) > 16;
  if (may_be_a_dark_disc) {
    return never_enough;
  }
  if (model.cost_as_empty(cell, grid) > 13) {
    return lead_if_odd;
  }
  return has_few_discs || model.looks().has_narrow_holes ? lead_if_suspect : usual_lead;
}

}  // namespace

double lead_needed(const DiscModel& model, const Grid& grid, int cell) {
  return grid[cell] == Cell::empty ? lead_for_empty(model, grid, cell)
                                   : lead_for_disc(model, grid, cell);
}

}  // namespace c4::vision
