#pragma once

#include <optional>

#include "engine/game.hpp"
#include "engine/solver/solver.hpp"

/// What the solver can tell a person who is playing.
namespace c4::solver {

struct Hint {
  Column column = 0;  ///< the most central of the best moves
  int outcome = 0;    ///< 1, 0 or -1, for the side to move
};

/// The position must not be over. Empty if it is too hard.
std::optional<Hint> hint_for(Solver& solver, const Board& board,
                             std::uint64_t most_nodes = patience(short_search));

struct LosingMove {
  int ply = 0;  ///< the discs on the board before it
  Hint better;
};

struct Review {
  std::optional<LosingMove>
      losing;          ///< the loser's last move from a position that was not yet lost
  int lost_since = 0;  ///< if there is none: the discs before which positions were too hard, or 0
};

/// Empty if nobody lost, or if the winner had a won game from start to end.
Review review_of(Solver& solver, const Game& game);

}  // namespace c4::solver
