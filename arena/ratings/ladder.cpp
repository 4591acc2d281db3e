// The reference players, and their ratings on this board.

#include <cmath>

#include "arena/ratings/scale.hpp"
#include "base/installation.hpp"
#include "base/json.hpp"

namespace c4 {
namespace {

// scripts/figures/rating_scale.py measures these.
constexpr auto standard_references = std::to_array<Reference>({
    {"random", 0, 0, true, "random"},
    {"minimax:depth=2,blunder=0.8", 146, 4},
    {"minimax:depth=2,blunder=0.6", 268, 4},
    {"minimax:depth=2,blunder=0.4", 387, 5},
    {"minimax:depth=2,blunder=0.25", 486, 5},
    {"minimax:depth=1", 544, 5, false, "minimax at depth 1"},
    {"minimax:depth=2,blunder=0.1", 600, 5},
    {"lookahead", 627, 5, false, "lookahead"},
    {"minimax:depth=2", 685, 5, true, "minimax at depth 2"},
    {"minimax:depth=4", 770, 5, true, "minimax at depth 4"},
    {"minimax:depth=8", 828, 5, false, "minimax at depth 8"},
    {"gauge:blunder=0.08", 872, 6},
    {"gauge:blunder=0.03", 961, 6},
    {"gauge", 1017, 6},
    {"perfect", 1252, 9, false, "perfect play"},
});

/// Those of the standard board that need no model, and play thousands of games in a second.
std::vector<Reference> quick_references() {
  constexpr bool is_quickly_solved = cell_count <= 25;
  std::vector<Reference> quick;
  std::ranges::copy_if(standard_references, std::back_inserter(quick), [](const Reference& each) {
    return each.name == "perfect" ? is_quickly_solved
                                  : each.is_rung && !each.name.starts_with("gauge");
  });
  for (Reference& reference : quick) {
    reference.is_rung = true;
  }
  return quick;
}

/// Rates each against those before it, and lists [rating, margin] for each. Their moves rest on
/// whole numbers and seeds alone, so every machine finds the same.
std::string measure_ladder() {
  std::vector<Reference> ladder = quick_references();
  Workers workers(threads_or_all_cores(0));
  Json found = Json::array({Json::array({0, 0})});
  for (std::size_t i = 1; i < ladder.size(); ++i) {
    const auto [estimate, low, high] =
        measure_rating(*make_player(built_in_player(std::string(ladder[i].name))),
                       default_rating_games, i, workers, {}, std::span(ladder).first(i));
    const double own_margin =
        std::max(estimate - low.value_or(estimate), high.value_or(estimate) - estimate);
    ladder[i].rating = std::round(estimate) + 0.0;
    ladder[i].margin = std::round(std::hypot(own_margin, ladder[i - 1].margin));
    found.push_back({ladder[i].rating, ladder[i].margin});
  }
  return json_text(found);
}

std::vector<Reference> own_ladder() {
  std::vector<Reference> ladder = quick_references();
  const Json found = Json::parse(kept_with_the_build("ladder.json", measure_ladder));
  for (std::size_t i = 0; i < ladder.size(); ++i) {
    ladder[i].rating = found.at(i).at(0);
    ladder[i].margin = found.at(i).at(1);
  }
  std::ranges::stable_sort(ladder, {}, &Reference::rating);
  return ladder;
}

}  // namespace

std::span<const Reference> references() {
  if (is_standard_board) {
    return standard_references;
  }
  static const std::vector<Reference> own = own_ladder();
  return own;
}

}  // namespace c4
