#pragma once

#include <vector>

#include "nn/eigen/pass.hpp"
#include "nn/trainable.hpp"

namespace c4::eigen {

/// The gradient of a lesson's mean loss, in parts that threads compute apart.
class Gradient {
 public:
  /// Returns that loss. The schedule is that of the weights' learning route. The lesson is cut into
  /// shards by its size alone, so any number of threads gives the same sums.
  double compute(const Schedule& schedule, const Weights& weights, const Lesson& lesson,
                 Workers& workers);

  /// Adds up a stretch that lies before the tables or within them. Ask for each number once.
  const float* sum(Index start, Index size);
  [[nodiscard]] Eigen::VectorXf whole() const;

  /// Those of a pattern layer's sums, with a column for each position of the lesson.
  [[nodiscard]] const float* table_errors() const { return table_errors_; }

  /// Leaves out the tables, for a caller that goes on from their errors.
  double compute_above_tables(const Schedule& schedule, const Weights& weights,
                              const Lesson& lesson, Workers& workers);

 private:
  std::vector<Shard> shards_;
  std::size_t shard_count_ = 0;
  Index tables_start_ = 0;
  Eigen::VectorXf tables_;
  Buffer room_for_table_errors_;
  float* table_errors_ = nullptr;
};

}  // namespace c4::eigen
