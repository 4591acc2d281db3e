#pragma once

#include <span>
#include <vector>

#include "engine/board.hpp"
#include "nn/eigen/buffer.hpp"
#include "nn/eigen/operations.hpp"
#include "nn/eigen/weights.hpp"

namespace c4::eigen {

/// What follows from a route's steps, worked out once.
struct Schedule {
  Schedule(const Layout& layout, const Route& own, bool learns);

  const Route* route;
  /// The buffer for each step's output, and for its error. A buffer is used again as soon as it is
  /// free, while it is still in the cache.
  std::vector<int> output_buffers;
  std::vector<int> error_buffers;  ///< -1 if no learned array leads to the step
  std::vector<int> widths;         ///< of the buffers
  /// How many positions to take at once.
  static constexpr Index most = 128;
  std::size_t chunk = 1;
};

/// A part of a lesson's gradient, but for the tables.
struct Shard {
  Eigen::VectorXf gradient;
  std::vector<char> is_begun;  ///< for each array; the others hold stale numbers
};

enum class Way : std::uint8_t { forward, backward };

/// For a step that needs sums over a whole lesson. All passes tally before any of them takes it.
struct Pooling {
  Eigen::ArrayXXd (*tally)(const Step&, const Pass&, Way);
  /// Once for a lesson, with the totals of the way forward.
  void (*keep)(const Step&, const Eigen::ArrayXXd& totals, Weights&);
};

/// What all passes of a lesson share.
struct LessonState {
  Rng luck;
  float* table_errors = nullptr;  ///< of a pattern layer's sums, for each position
  std::vector<std::array<Eigen::ArrayXXd, 2>> totals;  ///< by step and way; empty if none pools
};

/// The numbers of one input for each position. An array's columns are all the same one.
using Input = Eigen::Map<const Eigen::MatrixXf, 0, Eigen::OuterStride<>>;
using InputError = Eigen::Map<Eigen::MatrixXf, 0, Eigen::OuterStride<>>;

/// Some positions on their way through a route, and perhaps back.
class Pass {
 public:
  void begin(const Schedule& schedule, const Weights& weights, std::span<const Board> boards);
  /// Its positions are the lesson's from `start`, and their gradient goes to the shard.
  void learn_into(Shard& shard, const LessonState& lesson, std::size_t start);

  [[nodiscard]] const Weights& weights() const { return *weights_; }
  [[nodiscard]] std::span<const Board> boards() const { return boards_; }
  [[nodiscard]] Index count() const { return std::ssize(boards_); }
  [[nodiscard]] float* table_errors(const Step& own) const {
    return lesson_->table_errors + (start_ * own.width);
  }
  /// Only in a lesson.
  [[nodiscard]] Rng luck(const Step& own, Index position) const {
    return lesson_->luck.stream(index_of(own))
        .stream(start_ + position)
        .stream(boards_[position].hash());
  }
  /// Null unless the step has pooled.
  [[nodiscard]] const Eigen::ArrayXXd* totals(const Step& own, Way way) const {
    const bool pools =
        own.operation->pooling != nullptr && lesson_ != nullptr && !lesson_->totals.empty();
    return pools ? &lesson_->totals[index_of(own)][static_cast<int>(way)] : nullptr;
  }

  [[nodiscard]] const Step& step(int index) const { return schedule_->route->steps[index]; }
  [[nodiscard]] Batch output(int index) const {
    return {starts_[schedule_->output_buffers[index]], step(index).width, count()};
  }
  [[nodiscard]] Batch output(Source source) const { return output(source.index); }
  [[nodiscard]] Batch output(const Step& own) const { return output(index_of(own)); }
  [[nodiscard]] Input input(Source source) const;

  /// Of a step's output. It is there once `has_error`.
  [[nodiscard]] Batch error(const Step& own) const {
    return {starts_[schedule_->error_buffers[index_of(own)]], own.width, count()};
  }
  [[nodiscard]] bool has_error(int index) const { return is_begun_[index] != 0; }

  /// Whether a learned array leads to it.
  [[nodiscard]] bool wants_error(Source source) const {
    return source.is_array ? weights_->program().arrays[source.index].is_learned()
                           : schedule_->error_buffers[source.index] >= 0;
  }

  /// The first step to ask must set all its numbers, and later ones add to them.
  struct Error {
    Batch numbers;  ///< in an array's own shape
    bool adds = false;
  };
  Error error_of(Source source);
  /// For a step that only adds.
  InputError summed_error_of(Source source);

  Eigen::ArrayXXd tally;  ///< its own part of the latest totals

 private:
  [[nodiscard]] int index_of(const Step& own) const {
    return static_cast<int>(&own - schedule_->route->steps.data());
  }

  const Schedule* schedule_ = nullptr;
  const Weights* weights_ = nullptr;
  std::span<const Board> boards_;
  Shard* shard_ = nullptr;
  const LessonState* lesson_ = nullptr;
  std::size_t start_ = 0;

  std::vector<Buffer> buffers_;
  std::vector<float*> starts_;
  std::vector<char> is_begun_;
};

/// For a step whose last input is a bias.
void add_bias_gradient(const Step& step, Pass& pass);

/// What a step raises its outputs to.
inline float floor_of(const Step& step) {
  return step.has_relu ? 0 : -std::numeric_limits<float>::infinity();
}

}  // namespace c4::eigen
