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

/// The position must not be over.
Hint hint_for(Solver& solver, const Board& board);

struct LosingMove {
  int ply = 0;  ///< the discs on the board before it
  Hint better;
};

/// The loser's last move from a position that was not yet lost. Empty if nobody lost, or if the
/// first player had a won game from start to end.
std::optional<LosingMove> find_losing_move(Solver& solver, const Game& game);

}  // namespace c4::solver
