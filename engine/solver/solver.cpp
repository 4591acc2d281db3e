#include "engine/solver/solver.hpp"

#include "engine/solver/search.hpp"

namespace c4::solver {
namespace {

/// Quick wins and losses are cheap to rule out, so they come first. Then the score is approached
/// from zero a point at a time, since each search finds most of its work done by the one before.
int next_target(Range range, bool first_to_move) {
  constexpr int quick = 8;
  constexpr int stride = 3;
  if (range.high > quick && range.low < quick) {
    return std::max(quick, range.high - stride);
  }
  if (range.low < -quick && range.high > -quick) {
    return std::min(-quick, range.low + stride) + 1;
  }
  return std::clamp(first_to_move ? 1 : 0, range.low + 1, range.high);
}

}  // namespace

Range Solver::probe(const Board& board, int target) {
  if (board.is_over()) {
    return Range::exactly(board.is_lost() ? -win_with(board.ply()) : 0);
  }
  if (board.winning_moves() != 0) {
    return Range::exactly(win_with(board.ply() + 1));
  }
  if (nodes_ > last_node_) {
    return Range::exactly(0);
  }
  const std::uint64_t most_nodes = last_node_ - nodes_;
  if (workers_ == nullptr || workers_->threads() == 1) {
    Search search(table_, book_, guide_, most_nodes);
    const Range range = search.probe(Node::of(board), target);
    nodes_ += search.nodes();
    return range;
  }
  Team team;
  Range answer;
  workers_->for_each(workers_->threads(), [&](std::size_t /*thread*/) {
    Search search(table_, book_, guide_, most_nodes, &team);
    const Range range = search.probe(Node::of(board), target);
    nodes_ += search.nodes();
    if (range.decides(target) && !team.answered.exchange(true)) {
      answer = range;
    }
  });
  return answer;
}

int Solver::score(const Board& board, Precision precision) {
  const int limit = precision == Precision::score ? best_score : 1;
  Range range{.low = -limit, .high = limit};
  while (range.low < range.high && nodes_ <= last_node_) {
    const Range found = probe(board, next_target(range, board.first_to_move()));
    range = range.within({.low = std::min(found.low, limit), .high = std::max(found.high, -limit)});
  }
  return range.low;
}

MoveScores Solver::move_scores(const Board& board, Precision precision) {
  return score_each_move(board,
                         [&](Column column) { return -score(board.after(column), precision); });
}

bool Solver::keeps_score(const Board& board, Column column, int score) {
  const int too_good = 1 - score;  // for the opponent
  return probe(board.after(column), too_good).high < too_good;
}

Solution Solver::solve(const Board& board) {
  if (const std::optional<Solution> known = book_.find(board.key())) {
    return *known;
  }
  Solution solution{.score = score(board)};
  for (const Column column : centre_first) {
    if (board.can_play(column) && keeps_score(board, column, solution.score)) {
      solution.best_columns |= 1U << column;
    }
  }
  return solution;
}

Column Solver::draw_best_move(const Board& board, Rng& rng) {
  const std::optional<Solution> known = book_.find(board.key());
  const int best = known ? known->score : score(board);
  for (Bitboard untried = board.playable();;) {
    const Column column = random_column(untried, rng);
    untried &= ~column_cells(column);
    if (untried == 0 || (known ? known->is_best(column) : keeps_score(board, column, best))) {
      return column;
    }
  }
}

Solver shared_solver() {
  static Table table(std::size_t{default_table_megabytes} << 20U);
  return {table, opening_book()};
}

}  // namespace c4::solver
