#include <array>

#include "engine/search/classical.hpp"

namespace c4 {
namespace {

/// Wins minus losses at each ply. Whole numbers, so that the order of the walk does not matter.
using Balance = std::array<std::int64_t, max_lookahead_depth + 2>;

/// The move is the line's `ply`-th, counting from 0.
void walk(const Board& board, Column column, int ply, int depth, Balance& balance) {
  const bool mine = ply % 2 == 0;
  const Board next = board.after(column);
  if (next.is_lost()) {
    balance[ply] += mine ? 1 : -1;
    return;
  }
  // Where the opponent can win instead of blocking, the walk goes on and finds that.
  if (mine && (board.my_threats() & next.playable() & column_cells(column)) != 0 &&
      next.winning_moves() == 0) {
    balance[ply + 2] -= 1;
    return;
  }
  for (Column reply = 0; ply + 1 < depth && reply < column_count; ++reply) {
    if (next.can_play(reply)) {
      walk(next, reply, ply + 1, depth, balance);
    }
  }
}

}  // namespace

MoveScores lookahead(const Board& board, int depth) {
  return score_each_move(board, [&](Column column) {
    Balance balance{};
    if (depth > 0) {
      walk(board, column, 0, depth, balance);
    }
    double score = 0;
    for (int ply = depth + 1; ply >= 0; --ply) {
      score = (score / lookahead_discount) + static_cast<double>(balance[ply]);
    }
    return score;
  });
}

}  // namespace c4
