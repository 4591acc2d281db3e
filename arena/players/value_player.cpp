#include "arena/players/value_player.hpp"

namespace c4 {

void ValuePlayer::think(std::span<const Board> boards, std::span<Rng> rngs, std::span<Column> moves,
                        std::vector<Thought>& thoughts) const {
  thread_local std::vector<ColumnScores> all_scores;
  all_scores.resize(boards.size());
  score_one_ahead(*network_, boards, all_scores);
  for (std::size_t i = 0; i < boards.size(); ++i) {
    const ValueChoice choice = choose_by_value(boards[i], all_scores[i], exploration_, rngs[i]);
    moves[i] = choice.move;
    thoughts.push_back({.value = choice.value, .is_random = choice.is_random});
  }
}

MoveScores ValuePlayer::scores(const Board& board) const {
  ColumnScores all{};
  score_one_ahead(*network_, {&board, 1}, {&all, 1});
  return score_each_move(board, [&](Column column) { return all.at(column); });
}

}  // namespace c4
