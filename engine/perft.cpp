#include "engine/perft.hpp"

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

}  // namespace c4
