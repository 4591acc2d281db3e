#pragma once

#include <cstdint>
#include <span>

#include "base/names.hpp"
#include "engine/evaluator.hpp"

/// The searches that a network guides.
namespace c4 {

// The search that a model plays with. An expansion evaluates all of a position's safe moves.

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

// AlphaZero's search in self-play: one evaluation a simulation, and many trees a batch.

/// `puct` is from Silver and others (2018), and `gumbel` from Danihelka and others (2022).
enum class TreePolicy : std::uint8_t { puct, gumbel };
inline constexpr Names<TreePolicy, 2> tree_policy_names{{"puct", "gumbel"}};

struct TreeSettings {
  TreePolicy policy = TreePolicy::gumbel;
  int simulations = 16;
  double exploration = 1.5;  ///< PUCT's weight on the priors
  double noise = 0.25;       ///< the share of Dirichlet noise in PUCT's priors at the root

  bool operator==(const TreeSettings&) const = default;
};

struct TreeResult {
  Column move = 0;        ///< drawn, so that games vary
  ColumnScores policy{};  ///< better shares for the moves than the network's own
  float value = 0;        ///< of playing by them
};

/// Searches each position, none of which is over. Only sensible moves are tried, and outcomes that
/// are proven replace estimates. All chance for `boards[i]` comes from `rngs[i]`.
void search_trees(const Evaluator& network, const TreeSettings& settings,
                  std::span<const Board> boards, std::span<Rng> rngs,
                  std::span<TreeResult> results);

}  // namespace c4
