#include "engine/solver/book_builder.hpp"

#include <algorithm>

namespace c4::solver {
namespace {

/// A position that is this many times too quick to follow is still worth its 8 bytes.
constexpr int still_worth_keeping = 16;

bool all_moves(const Board& board, const std::function<bool(Column)>& visit) {
  return board.is_over() || std::ranges::all_of(centre_first, [&](Column column) {
           return !board.can_play(column) || visit(column);
         });
}

}  // namespace

bool BookBuilder::cover(const Board& board, int plies) {
  const auto go_deeper = [&](Column column) { return cover(board.after(column), plies - 1); };
  return (plies == 0 || all_moves(board, go_deeper)) && follow(board, true);
}

bool BookBuilder::follow(const Board& board, bool is_opening) {
  if (board.is_over() || board.winning_moves() != 0 ||
      !(followed_.insert(board.symmetric_key()).second || is_opening)) {
    return true;
  }
  const bool is_known = book_.find(board.key()).has_value();
  // A player's table will be cold, so the work that earlier searches did here counts too.
  const std::uint64_t earlier = std::uint64_t{1} << table_.find(Key::of(Node::of(board))).effort;
  const std::uint64_t before = solver_.nodes();
  const Solution solution = solver_.solve(board);
  const std::uint64_t work = earlier + solver_.nodes() - before;
  const auto follow_replies = [&](Column column) {
    const Board next = board.after(column);
    return !solution.is_best(column) ||
           all_moves(next, [&](Column reply) { return follow(next.after(reply), false); });
  };
  if (!is_known) {
    if (is_opening || work * still_worth_keeping >= slow_nodes_) {
      book_.add(board, solution);
    }
    if (!keep_going_()) {
      return false;
    }
  }
  const bool goes_deeper = is_opening || is_known || work >= slow_nodes_;
  return !goes_deeper || all_moves(board, follow_replies);
}

}  // namespace c4::solver
