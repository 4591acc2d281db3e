#include "engine/solver/advice.hpp"

#include <algorithm>

namespace c4::solver {
namespace {

/// If the solver has given up, none may pass.
Column most_central(auto passes) {
  return *std::find_if(centre_first.begin(), centre_first.end() - 1, passes);
}

/// Any move that keeps the outcome will do, and is far cheaper to find than the best.
Hint way_to_hold(Solver& solver, const Board& board) {
  const int outcome = solver.score(board, Precision::outcome);
  if (outcome < 0 || board.winning_moves() != 0) {
    return {.column = outcome < 0 ? 0 : first_column(board.winning_moves()), .outcome = outcome};
  }
  const auto keeps_it = [&](Column column) {
    return board.can_play(column) &&
           -solver.score(board.after(column), Precision::outcome) == outcome;
  };
  return {.column = most_central(keeps_it), .outcome = outcome};
}

}  // namespace

std::optional<Hint> hint_for(Solver& solver, const Board& board, std::uint64_t most_nodes) {
  return solver.within(most_nodes, [&] {
    const Solution solution = solver.solve(board);
    return Hint{.column = most_central([&](Column column) { return solution.is_best(column); }),
                .outcome = std::clamp(solution.score, -1, 1)};
  });
}

Review review_of(Solver& solver, const Game& game) {
  if (!game.board().is_lost()) {
    return {};
  }
  const auto boards = game.boards_before();
  for (int ply = game.board().ply() - 2; ply >= 0; ply -= 2) {
    const std::optional<Hint> better =
        solver.within(patience(short_search), [&] { return way_to_hold(solver, boards[ply]); });
    if (!better) {
      return {.lost_since = ply + 2};
    }
    if (better->outcome >= 0) {
      return {.losing = LosingMove{.ply = ply, .better = *better}};
    }
  }
  return {};
}

}  // namespace c4::solver
