#include "arena/value_player.hpp"

#include <algorithm>

#include "engine/search/one_ahead.hpp"

namespace c4 {

void ValuePlayer::think(std::span<const Board> boards, std::span<Rng> rngs, std::span<Column> moves,
                        std::vector<Thought>& thoughts) const {
  thread_local std::vector<ColumnScores> all_scores;
  all_scores.resize(boards.size());
  score_one_ahead(*network_, boards, all_scores);
  for (std::size_t i = 0; i < boards.size(); ++i) {
    const Column best = highest_column(all_scores[i], boards[i].playable());
    const float value = std::clamp(all_scores[i][best], -1.0F, 1.0F);
    moves[i] = exploration_.happens(value, rngs[i])
                   ? random_column(sensible_moves(boards[i]), rngs[i])
                   : best;
    thoughts.push_back({.value = value, .is_random = moves[i] != best});
  }
}

MoveScores ValuePlayer::scores(const Board& board) const {
  ColumnScores all{};
  score_one_ahead(*network_, {&board, 1}, {&all, 1});
  return score_each_move(board, [&](Column column) { return all.at(column); });
}

}  // namespace c4
