#pragma once

#include <functional>
#include <unordered_set>

#include "engine/solver/solver.hpp"

namespace c4::solver {

/// Adds to a book the slow positions that a perfect player can meet. It walks the game tree depth
/// first, so that each search finds its neighbours' work in the table. What the book has already is
/// followed too, since an earlier walk may have stopped there.
class BookBuilder {
 public:
  /// The solver must use this book and table. `keep_going` is called after each search.
  BookBuilder(Book& book, const Table& table, Solver& solver, std::uint64_t slow_nodes,
              std::function<bool()> keep_going)
      : book_(book),
        table_(table),
        solver_(solver),
        slow_nodes_(slow_nodes),
        keep_going_(std::move(keep_going)) {}

  /// From every position up to `plies` moves on, follows each best move and every reply to it for
  /// as long as positions are slow. Returns false if it was told to stop.
  bool cover(const Board& board, int plies);

 private:
  /// An opening is followed however quick it is, since that may be thanks to the book.
  bool follow(const Board& board, bool is_opening);

  Book& book_;
  const Table& table_;
  Solver& solver_;
  std::uint64_t slow_nodes_;
  std::function<bool()> keep_going_;
  std::unordered_set<std::uint64_t> followed_;
};

}  // namespace c4::solver
