#include "engine/solver/book_builder.hpp"

#include <algorithm>

namespace c4::solver {

bool BookBuilder::cover(const Board& board, int plies) {
  if (board.is_over()) {
    return true;
  }
  if (plies == 0) {
    return follow(board);
  }
  return std::ranges::all_of(centre_first, [&](Column column) {
    return !board.can_play(column) || cover(board.after(column), plies - 1);
  });
}

bool BookBuilder::follow(const Board& board) {
  if (board.winning_moves() != 0 || !followed_.insert(board.symmetric_key()).second) {
    return true;
  }
  if (!book_.find(board.key())) {
    // A player's table will be cold, so the work that earlier searches did here counts too.
    const std::uint64_t earlier = std::uint64_t{1} << table_.find(Key::of(Node::of(board))).effort;
    const std::uint64_t before = solver_.nodes();
    const Solution solution = solver_.solve(board);
    if (earlier + solver_.nodes() - before >= slow_nodes_) {
      book_.add(board, solution);
    }
    if (!keep_going_()) {
      return false;
    }
  }
  const std::optional<Solution> slow = book_.find(board.key());
  return !slow || std::ranges::all_of(centre_first, [&](Column column) {
    return !slow->is_best(column) || cover(board.after(column), 1);
  });
}

}  // namespace c4::solver
