#include "web/engine/weighing.hpp"

#include <algorithm>

#include "engine/search/one_ahead.hpp"

namespace c4 {
namespace {

std::optional<int> sign_if(bool is_proof, double score) {
  return is_proof ? std::optional(score > 0 ? 1 : -1) : std::nullopt;
}

}  // namespace

std::optional<int> proven_outcome(const PlayerSpec& player, const Board& board, Column column,
                                  double score) {
  const Board after = board.after(column);
  if (after.is_over()) {
    return after.is_lost() ? 1 : 0;
  }
  if (after.winning_moves() != 0) {
    return -1;
  }
  switch (player.kind) {
    case PlayerKind::minimax:
      return sign_if(std::abs(score) >= win_bonus, score);
    case PlayerKind::negamax:
      return sign_if(score != 0, score);
    case PlayerKind::perfect:
      return sign_if(score != 0, score).value_or(0);
    case PlayerKind::model: {
      // A policy's outputs prove nothing, and `loses_now` is also for passing over a win.
      const bool looks_ahead = player.level > 0 || !player.model->architecture.policy;
      const bool is_lost = score > loses_now && score < (surely_loses - 1) / 2;
      return sign_if(looks_ahead && (score >= surely_wins || is_lost), score);
    }
    default:
      return std::nullopt;
  }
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
