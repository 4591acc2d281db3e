#pragma once

#include <span>

#include "engine/column_scores.hpp"

namespace c4 {

/// A network's view of a position, for the side to move. A head that it lacks gives zeros.
struct Evaluation {
  ColumnScores scores{};  ///< logits, with full columns not masked
  float value = 0;        ///< from -1 (lost) to 1 (won)
};

/// Evaluates positions a batch at a time. Several threads may call it at once.
class Evaluator {
 public:
  virtual ~Evaluator() = default;
  virtual void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const = 0;
};

}  // namespace c4
