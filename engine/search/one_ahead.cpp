#include "engine/search/one_ahead.hpp"

#include <vector>

namespace c4 {

void score_one_ahead(const Evaluator& network, std::span<const Board> boards,
                     std::span<ColumnScores> scores) {
  thread_local struct {
    std::vector<Board> boards;
    std::vector<float*> scores;
    std::vector<Evaluation> answers;
  } storage;
  auto& [children, places, answers] = storage;
  children.clear();
  places.clear();
  for (std::size_t i = 0; i < boards.size(); ++i) {
    const Board& board = boards[i];
    if (plain_outcome(board)) {
      scores[i] = plain_scores(board);
      continue;
    }
    scores[i].fill(loses_now);
    for (Bitboard moves = board.safe_moves(); moves != 0; moves &= moves - 1) {
      const Board child = board.after(first_column(moves));
      float& score = scores[i][first_column(moves)];
      if (const std::optional<int> outcome = dead_end_outcome(child)) {
        score = *outcome < 0 ? surely_wins : 0;
      } else {
        children.push_back(child);
        places.push_back(&score);
      }
    }
  }
  answers.resize(children.size());
  network.evaluate(children, answers);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    *places[i] = -answers[i].value;
  }
}

}  // namespace c4
