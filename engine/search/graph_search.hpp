#pragma once

#include "engine/evaluator.hpp"

/// The search that a model plays with. An expansion evaluates all of a position's safe moves.
namespace c4 {

inline constexpr int max_expansions = 1'000'000;

struct GraphSettings {
  int expansions = 1;
  bool has_policy = false;  ///< without one, a move's prior comes from its value
};

struct GraphResult {
  /// The highest legal one is the move to play. Proven moves score as in one_ahead.hpp, and the
  /// others their value plus a little for their share of the search.
  ColumnScores scores{};
  int expansions = 0;  ///< fewer than allowed once the outcome is proven
};

/// Best-first search over a graph in which transposed and mirrored positions are one node. The
/// position must not be over.
GraphResult search_graph(const Evaluator& network, const GraphSettings& settings,
                         const Board& board);

}  // namespace c4
