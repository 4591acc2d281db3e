#pragma once

#include <vector>

#include "nn/eigen/pass.hpp"
#include "nn/trainable.hpp"

namespace c4::eigen {

/// The gradient of a lesson's mean loss, in parts that threads compute apart.
class Gradient {
 public:
  /// Returns that loss. The schedule is that of the weights' learning route. The lesson is cut into
  /// shards by its size alone, so any number of threads gives the same sums. Of the weights, only
  /// running statistics change.
  double compute(const Schedule& schedule, Weights& weights, const Lesson& lesson, Rng luck,
                 Workers& workers);

  /// Leaves out the tables, for a caller that goes on from table_errors().
  double compute_above_tables(const Schedule& schedule, Weights& weights, const Lesson& lesson,
                              Rng luck, Workers& workers);

  /// Those of a pattern layer's sums, with a column for each position of the lesson.
  [[nodiscard]] const float* table_errors() const { return state_.table_errors; }

  /// Adds up a stretch that lies before the tables or within them. Ask for each number once.
  const float* sum(Index start, Index size);
  [[nodiscard]] Eigen::VectorXf whole() const;
  [[nodiscard]] bool is_one_shard() const { return shard_count_ == 1; }

 private:
  /// Of the lesson's positions from `first` to `last`. Returns the sum of their losses.
  double add_part(const Schedule& schedule, Weights& weights, const Lesson& lesson,
                  std::size_t first, std::size_t last, Workers& workers);

  std::vector<Shard> shards_;
  std::size_t shard_count_ = 0;
  std::size_t shards_in_a_task_ = 1;
  std::vector<Pass> waiting_;  // for totals, one for each chunk
  LessonState state_;
  Index tables_start_ = 0;
  Eigen::VectorXf tables_;
  Buffer room_for_table_errors_;
};

}  // namespace c4::eigen
