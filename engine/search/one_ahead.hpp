#pragma once

#include <optional>
#include <span>

#include "engine/evaluator.hpp"

/// What the rules alone say about the next move, and a value network's look at the rest.
namespace c4 {

/// Scores that outrank any network's value.
inline constexpr float wins_now = 3;
inline constexpr float surely_wins = 2;
inline constexpr float surely_loses = -2;
inline constexpr float loses_now = -3;

/// The moves worth a thought: wins, or else those that do not lose at once, or else blocks in vain,
/// or else any.
constexpr Bitboard sensible_moves(const Board& board) {
  for (const Bitboard moves :
       {board.winning_moves(), board.safe_moves(), board.their_threats() & board.playable()}) {
    if (moves != 0) {
      return moves;
    }
  }
  return board.playable();
}

/// The outcome for the side to move, if the board is full or it has no safe move. It must have no
/// win at hand, which holds after any safe move.
constexpr std::optional<int> dead_end_outcome(const Board& board) {
  if (board.safe_moves() != 0) {
    return std::nullopt;
  }
  return board.playable() == 0 ? 0 : -1;
}

/// The outcome that one move ahead shows, for any position that is not over.
constexpr std::optional<int> plain_outcome(const Board& board) {
  return board.winning_moves() != 0 ? 1 : dead_end_outcome(board);
}

/// `loses_now` for all but the sensible moves, whose score goes by plain_outcome(), or else is 0.
constexpr ColumnScores plain_scores(const Board& board) {
  ColumnScores scores{};
  scores.fill(loses_now);
  const int outcome = plain_outcome(board).value_or(0);
  const float score = outcome > 0 ? wins_now : surely_wins * static_cast<float>(outcome);
  for_each_column(sensible_moves(board), [&](Column column) { scores[column] = score; });
  return scores;
}

/// Sets the scores that the rules settle, and calls `ask(column, child)` for each other move. A
/// move that leaves the opponent no safe reply `surely_wins`. The others settled are
/// plain_scores().
template <class Ask>
constexpr void score_by_the_rules(const Board& board, ColumnScores& scores, Ask ask) {
  if (plain_outcome(board)) {
    scores = plain_scores(board);
    return;
  }
  scores.fill(loses_now);
  for_each_column(board.safe_moves(), [&](Column column) {
    const Board child = board.after(column);
    if (const std::optional<int> outcome = dead_end_outcome(child)) {
      scores[column] = *outcome < 0 ? surely_wins : 0;
    } else {
      ask(column, child);
    }
  });
}

/// Scores those other moves by the value of the position after each.
void score_one_ahead(const Evaluator& network, std::span<const Board> boards,
                     std::span<ColumnScores> scores);

}  // namespace c4
