#pragma once

#include <algorithm>

#include "engine/evaluator.hpp"
#include "engine/search/puct.hpp"
#include "engine/softmax.hpp"

namespace c4 {

/// A position in a tree search, and what has been seen of its moves. Values are for its mover.
struct TreeNode {
  Board board;
  Bitboard moves = 0;
  Bitboard unproven = 0;  ///< of the moves
  float value = 0;        ///< the network's, or the true one once it is proven
  bool is_proven = false;
  int visit_count = 0;
  ColumnScores logits{};
  ColumnScores priors{};
  ColumnScores means{};  ///< of what the visits to each move found
  std::array<int, column_count> visits{};
  std::array<int, column_count> children{};  ///< 0 for none yet

  void take(const Evaluation& evaluation) {
    value = evaluation.value;
    logits = evaluation.scores;
    priors = softmax(logits, moves);
  }

  void note_visit(Column move, float found, bool is_certain) {
    ++visit_count;
    means[move] += (found - means[move]) / static_cast<float>(++visits[move]);
    if (is_certain) {
      means[move] = found;
      unproven &= ~column_cells(move);
      is_proven = found == 1 || unproven == 0;
      value = is_proven ? means[highest_column(means, moves & ~unproven)] : value;
    }
  }

  /// The means, and for a move not yet tried a blend of the network's value and the others' means.
  [[nodiscard]] ColumnScores move_values() const {
    float sum = 0;
    float weight = 1e-30F;
    // Over all columns, which needs no branch. The others have no visits.
    for (Column move = 0; move < column_count; ++move) {
      const float prior = priors[move] * static_cast<float>(visits[move] > 0);
      sum += prior * means[move];
      weight += prior;
    }
    const auto count = static_cast<float>(visit_count);
    const float guess = (value + (count * sum / weight)) / (1 + count);
    ColumnScores values{};
    for (Column move = 0; move < column_count; ++move) {
      const auto tried = static_cast<float>(visits[move] > 0);
      values[move] = (tried * means[move]) + ((1 - tried) * guess);
    }
    return values;
  }

  /// The logits plus the values, which count for more the longer the search has gone on.
  [[nodiscard]] ColumnScores improved_logits() const {
    const float scale = 0.1F * static_cast<float>(50 + std::ranges::max(visits));
    ColumnScores improved = move_values();
    for (Column move = 0; move < column_count; ++move) {
      improved[move] = logits[move] + (scale * improved[move]);
    }
    return improved;
  }

  [[nodiscard]] Column puct_move(float exploration) const {
    const Puct puct(exploration, visit_count);
    ColumnScores scores = move_values();
    for (Column move = 0; move < column_count; ++move) {
      scores[move] += puct.bonus(priors[move], visits[move]);
    }
    return highest_column(scores, moves);
  }

  /// The move whose visits are furthest behind its share in the improved policy.
  [[nodiscard]] Column gumbel_move() const {
    ColumnScores lag = softmax(improved_logits(), moves);
    for (Column move = 0; move < column_count; ++move) {
      lag[move] -= static_cast<float>(visits[move]) / static_cast<float>(1 + visit_count);
    }
    return highest_column(lag, moves);
  }
};

}  // namespace c4
