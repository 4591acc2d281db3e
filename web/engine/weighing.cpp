#include "web/engine/weighing.hpp"

namespace c4 {

std::optional<int> proven_outcome(const PlayerSpec& player, const Board& board, Column column,
                                  double score) {
  const Board after = board.after(column);
  if (after.is_over()) {
    return after.is_lost() ? 1 : 0;
  }
  if (after.winning_moves() != 0) {
    return -1;
  }
  if (!player_kinds().at(player.kind).is_proof(player, score)) {
    return std::nullopt;
  }
  return static_cast<int>(score > 0) - static_cast<int>(score < 0);
}

Column move_by_scores(const PlayerSpec& player, const Board& board, const MoveScores& scores,
                      Rng& rng) {
  if (rng.uniform() < player.blunder) {
    return random_move(board, rng);
  }
  const Bitboard best = top_moves(scores);
  return player.model ? first_column(best) : random_column(best, rng);
}

}  // namespace c4
