#include "engine/solver/advice.hpp"

#include <algorithm>

namespace c4::solver {

Hint hint_for(Solver& solver, const Board& board) {
  const Solution solution = solver.solve(board);
  const auto is_best = [&](Column column) { return solution.is_best(column); };
  return {.column = *std::ranges::find_if(centre_first, is_best),
          .outcome = std::clamp(solution.score, -1, 1)};
}

std::optional<LosingMove> find_losing_move(Solver& solver, const Game& game) {
  if (!game.board().is_lost()) {
    return std::nullopt;
  }
  const auto boards = game.boards_before();
  for (int ply = game.board().ply() - 2; ply >= 0; ply -= 2) {
    const Board& board = boards[ply];
    const int outcome = solver.score(board, Precision::outcome);
    if (outcome < 0) {
      continue;
    }
    // Any move that keeps the outcome will do, and is far cheaper to find than the best.
    const auto keeps_it = [&](Column column) {
      return board.can_play(column) &&
             -solver.score(board.after(column), Precision::outcome) == outcome;
    };
    const Column better = board.winning_moves() != 0
                              ? first_column(board.winning_moves())
                              : *std::ranges::find_if(centre_first, keeps_it);
    return LosingMove{.ply = ply, .better = {.column = better, .outcome = outcome}};
  }
  return std::nullopt;
}

}  // namespace c4::solver
