#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/board.hpp"

namespace c4::solver {

/// A position's exact score, and all the moves that keep it.
struct Solution {
  int score = 0;
  unsigned best_columns = 0;  ///< bit 0 is the leftmost

  [[nodiscard]] bool is_best(Column column) const { return ((best_columns >> column) & 1U) != 0; }

  bool operator==(const Solution&) const = default;
};

/// Solutions of positions that are slow to search. Any subset of a book is a book.
class Book {
 public:
  /// Throws InputError if the bytes are not a whole book.
  static Book decode(std::string_view bytes);
  [[nodiscard]] std::string encode() const;

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] int deepest_ply() const { return deepest_ply_; }

  /// Takes Board::key(). A position and its mirror image are one entry.
  [[nodiscard]] std::optional<Solution> find(Bitboard key) const;
  void add(const Board& board, Solution solution);

 private:
  std::vector<std::uint64_t> entries_;  // sorted; key, then 7 bits of columns and 6 of score
  int deepest_ply_ = -1;
};

/// The book that is built into the program. Only the standard board has one.
const Book& opening_book();

}  // namespace c4::solver
