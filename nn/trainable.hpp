#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/names.hpp"
#include "base/workers.hpp"
#include "engine/evaluator.hpp"
#include "nn/device.hpp"
#include "nn/tensors.hpp"

namespace c4 {

/// With p the move's probability under the softmax of the legal columns' scores, a good move costs
/// -log(p). A bad one costs -log(1 - p) under `complement` and log(p) under `ascent`. A position
/// with one legal move costs nothing.
enum class Loss : std::uint8_t { complement, ascent };
inline constexpr Names<Loss, 2> loss_names{{"complement", "ascent"}};

struct Target {
  Column move = 0;
  bool good = true;

  bool operator==(const Target&) const = default;
};

/// What a learner asks a network to learn in one update. Each list after `boards` is empty or has
/// an entry for each board, and a position's loss is the sum over them.
struct Lesson {
  Loss loss = Loss::complement;
  std::vector<Board> boards;
  std::vector<Target> targets;
  std::vector<float> strengths;        ///< factors on the targets' costs
  std::vector<ColumnScores> policies;  ///< shares of the legal moves; costs their cross-entropy
  std::vector<float> values;           ///< costs the cross-entropy of (1 + value) / 2
};

/// A user's module learns a longer lesson in equal parts, and its batch norm sees one at a time.
inline constexpr std::size_t most_in_a_batch = 8192;

struct AdamSettings {
  double rate = 0.001;
  double beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;
  double table_boost = 7;  ///< a pattern layer's tables learn at so many times the rate

  bool operator==(const AdamSettings&) const = default;
};

struct OptimiserState {
  std::int64_t steps = 0;
  Tensors first_moments;  ///< may be empty before the first step
  Tensors second_moments;

  bool operator==(const OptimiserState&) const = default;
};

/// All that a network has learned, in a form that every back end reads.
struct NetworkState {
  Tensors weights;
  OptimiserState optimiser;
  std::vector<float> memory;  ///< whatever else its learner keeps; back ends ignore it

  bool operator==(const NetworkState&) const = default;
};

/// A network and its optimiser on some back end.
class TrainableNetwork : public Evaluator {
 public:
  /// Computes the gradients of the lesson's mean loss, and returns that loss. The lesson must not
  /// be empty, and the network must have the heads that it is about.
  virtual double backward(const Lesson& lesson, Workers& workers) = 0;

  /// Between backward() and update().
  [[nodiscard]] virtual Tensors gradients() const = 0;

  /// Moves the weights against those gradients, and uses them up.
  virtual void update(const AdamSettings& adam, Workers& workers) = 0;

  [[nodiscard]] virtual NetworkState save() const = 0;
  [[nodiscard]] virtual Tensors weights() const { return save().weights; }
  virtual void load(const NetworkState& state) = 0;
};

/// Makes a network with the given weights and a fresh optimiser.
using Backend = std::unique_ptr<TrainableNetwork> (*)(const Architecture&, const Tensors& weights,
                                                      Device);

}  // namespace c4
