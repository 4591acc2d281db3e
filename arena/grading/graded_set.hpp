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
  /// A bit for each column whose outcome under perfect play is worse than the best move's.
  std::optional<std::uint16_t> mistakes;

  [[nodiscard]] bool is_labelled() const { return mistakes.has_value(); }
  [[nodiscard]] bool is_mistake(Column column) const { return ((*mistakes >> column) & 1U) != 0; }

  /// Only the signs of the scores count. With none, it is not labelled.
  static GradedPosition of(const Board& board, const MoveScores& scores);
};

struct GradedSet {
  std::string name;
  std::vector<GradedPosition> positions;
};

/// Reads lines of `position s1 ... s7`, with `x` for a full column. A line with no score, or with
/// one for the position alone, is left unlabelled. Throws InputError naming a bad line.
GradedSet read_graded_set(const fs::path& file);

GradedSet parse_graded_set(std::string name, const std::string& text, std::string_view source);

/// Labels the unlabelled positions with the solver, except those that are too hard.
void label(GradedSet& set, Workers& workers,
           const std::function<void(std::size_t position)>& labelled = {});

/// The same on every machine, and small enough to grade a player in a moment.
const GradedSet& built_in_set();

inline constexpr bool has_few_positions = cell_count <= 20;

/// Every position in which a move can be made. Only for a board that has few.
GradedSet all_positions();

/// Finds distinct positions, each from a game of its own that the player plays against itself.
/// Their plies are drawn evenly, and the side to move has no win at hand. Throws InputError if the
/// player's games are too short or too alike.
void sample_positions(const Player& player, std::size_t count, int first_ply, int last_ply, Rng rng,
                      const std::function<void(const Game&)>& found);

}  // namespace c4
