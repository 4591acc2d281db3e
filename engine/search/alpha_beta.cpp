#include <algorithm>

#include "engine/search/classical.hpp"
#include "engine/search/heuristics.hpp"

namespace c4 {
namespace {

constexpr int unbounded = 2 * win_bonus;

class AlphaBeta {
 public:
  AlphaBeta(const Board& root, Heuristic heuristic)
      : heuristic_(heuristic),
        bonus_(heuristic == Heuristic::none ? 0 : win_bonus),
        root_is_first_(root.first_to_move()) {}

  /// The value of a move made with `depth` plies to go, itself included.
  [[nodiscard]] int move_value(const Board& board, Column column, int depth, int alpha) const {
    const Board next = board.after(column);
    return next.is_lost() ? bonus_ + depth : -value(next, depth - 1, -unbounded, -alpha);
  }

 private:
  [[nodiscard]] int leaf_value(const Board& board) const {
    if (heuristic_ == Heuristic::windows) {
      return windows_heuristic(board.mine(), board.theirs());
    }
    if (heuristic_ == Heuristic::weighted) {
      return board.first_to_move() == root_is_first_
                 ? weighted_heuristic(board.mine(), board.theirs())
                 : -weighted_heuristic(board.theirs(), board.mine());
    }
    return 0;
  }

  /// Nobody has won on this board.
  [[nodiscard]] int value(const Board& board, int depth, int alpha, int beta) const {
    Bitboard moves = board.playable();
    if (moves == 0) {
      return 0;
    }
    if (depth == 0) {
      return leaf_value(board);
    }
    if (threats_of(board.mine(), moves) != 0) {
      return bonus_ + depth;
    }
    // A move that loses at once is the worst there is, if the search is deep enough to see that.
    if (depth >= 2) {
      moves = safe_among(moves, threats_of(board.theirs(), all_cells ^ board.taken()));
      if (moves == 0) {
        return -(bonus_ + depth - 1);
      }
    }
    if (depth <= 2 && heuristic_ == Heuristic::none) {
      return 0;
    }
    int best = -unbounded;
    for (const Column column : centre_first) {
      if ((moves & column_cells(column)) != 0) {
        best =
            std::max(best, -value(board.after(column), depth - 1, -beta, -std::max(alpha, best)));
        if (best >= beta) {
          break;
        }
      }
    }
    return best;
  }

  Heuristic heuristic_;
  int bonus_;
  bool root_is_first_;
};

}  // namespace

MoveScores alpha_beta(const Board& board, int depth, Heuristic heuristic, Exact exact) {
  const AlphaBeta search(board, heuristic);
  int alpha = -unbounded;
  return score_each_move(board, [&](Column column) {
    const int value = search.move_value(board, column, depth, alpha);
    if (exact == Exact::best) {
      alpha = std::max(alpha, value - 1);  // one short, so that ties stay exact
    }
    return value;
  });
}

}  // namespace c4
