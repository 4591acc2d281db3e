#include "engine/perft.hpp"

#include "engine/column_scores.hpp"

namespace c4 {

std::uint64_t perft(const Board& board, int depth) {
  if (depth == 0) {
    return 1;
  }
  if (board.is_lost()) {
    return 0;
  }
  if (depth == 1) {
    return std::popcount(board.playable());
  }
  std::uint64_t count = 0;
  for (Column column = 0; column < column_count; ++column) {
    if (board.can_play(column)) {
      count += perft(board.after(column), depth - 1);
    }
  }
  return count;
}

std::vector<Bitboard> next_ply(std::span<const Bitboard> keys) {
  std::vector<Bitboard> next;
  for (const Bitboard key : keys) {
    if (const Board board = Board::from_key(key); !board.is_lost()) {
      for_each_column(board.playable(),
                      [&](Column column) { next.push_back(board.after(column).key()); });
    }
  }
  std::ranges::sort(next);
  next.erase(std::ranges::unique(next).begin(), next.end());
  return next;
}

}  // namespace c4
