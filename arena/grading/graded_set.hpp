#pragma once

#include <string>
#include <vector>

#include "arena/players/player.hpp"
#include "base/files.hpp"
#include "base/workers.hpp"
#include "engine/game.hpp"

namespace c4 {

struct GradedPosition {
  Board board;
  MoveScores scores;  ///< under perfect play; only their signs count

  [[nodiscard]] bool is_labelled() const { return scores != MoveScores{}; }

  /// Whether the move's outcome is worse than the best move's.
  [[nodiscard]] bool is_mistake(Column column) const;
};

struct GradedSet {
  std::string name;
  std::vector<GradedPosition> positions;
};

/// Reads lines of `position s1 ... s7`, with `x` for a full column. A line with no score, or with
/// one for the position alone, is left unlabelled. Throws InputError naming a bad line.
GradedSet read_graded_set(const fs::path& file);

/// Labels the unlabelled positions with the solver.
void label(GradedSet& set, Workers& workers,
           const std::function<void(std::size_t position)>& labelled = {});

const GradedSet& built_in_set();

/// Finds distinct positions, each from a game of its own that the player plays against itself.
/// Their plies are drawn evenly, and the side to move has no win at hand. Throws InputError if the
/// player's games are too short or too alike.
void sample_positions(const Player& player, std::size_t count, int first_ply, int last_ply, Rng rng,
                      const std::function<void(const Game&)>& found);

}  // namespace c4
