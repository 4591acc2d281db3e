#include "nn/eigen/backward.hpp"

#include "nn/eigen/kernels.hpp"
#include "nn/eigen/loss.hpp"

namespace c4::eigen {
namespace {

/// These replace a head's outputs with the errors of its sums, and return the summed loss.

double policy_errors(const Lesson& lesson, std::size_t start, float share, Batch scores) {
  double loss = 0;
  for (Eigen::Index i = 0; i < scores.cols(); ++i) {
    const std::size_t at = start + i;
    PositionLoss position;
    if (!lesson.targets.empty()) {
      position += move_loss(lesson.loss, lesson.boards[at], lesson.targets[at], scores.col(i));
    }
    if (!lesson.policies.empty()) {
      position += policy_loss(lesson.boards[at], lesson.policies[at], scores.col(i));
    }
    loss += position.loss;
    scores.col(i) = position.gradient * share;
  }
  return loss;
}

double value_errors(const Lesson& lesson, std::size_t start, float share, Batch outputs) {
  auto values = Eigen::ArrayXf::Map(outputs.data(), outputs.size());
  if (lesson.values.empty()) {
    values.setZero();
    return 0;
  }
  const auto targets = Eigen::ArrayXf::Map(&lesson.values[start], values.size());
  constexpr float least = 1e-7F;  // a value can round to 1 or -1
  const float loss = -(((1 + targets) * (((1 + values) / 2).abs() + least).log()) +
                       ((1 - targets) * (((1 - values) / 2).abs() + least).log()))
                          .sum() /
                     2;
  values = (values - targets) * share;
  return loss;
}

/// It belongs to the calling thread, until its next call.
Batch transposed(const Eigen::MatrixXf& weight) {
  // Eigen turns a square block of a fixed size in registers.
  constexpr int side = 16;
  thread_local Buffer buffer;
  Batch turned = buffer.reshape(weight.cols(), weight.rows());
  const Eigen::Index rows = weight.rows() / side * side;
  const Eigen::Index columns = weight.cols() / side * side;
  for (Eigen::Index x = 0; x < columns; x += side) {
    for (Eigen::Index y = 0; y < rows; y += side) {
      Eigen::Matrix<float, side, side> square = weight.block<side, side>(y, x);
      square.transposeInPlace();
      turned.block<side, side>(x, y) = square;
    }
  }
  turned.rightCols(weight.rows() - rows) = weight.bottomRows(weight.rows() - rows).transpose();
  turned.bottomRows(weight.cols() - columns) =
      weight.rightCols(weight.cols() - columns).transpose();
  return turned;
}

}  // namespace

double add_gradients(const Architecture& architecture, const Arrays& weights, const Lesson& lesson,
                     std::size_t start, std::size_t count, Arrays& gradients, Batch& table_errors) {
  const auto boards = std::span(lesson.boards).subspan(start, count);
  // Each layer's outputs are overwritten with their errors once nothing else needs them.
  const std::span<Buffer> outputs = forward(architecture, weights, boards);
  const float share = 1 / static_cast<float>(lesson.boards.size());
  const std::optional<int> policy = architecture.policy;
  const std::optional<int> value = architecture.value;
  const double loss = (policy ? policy_errors(lesson, start, share, outputs[*policy].batch()) : 0) +
                      (value ? value_errors(lesson, start, share, outputs[*value].batch()) : 0);

  thread_local Buffer buffer;
  for (int layer = architecture.trunk_size() - 1; layer >= 0; --layer) {
    Batch below = outputs[layer].batch();
    Batch passed_down = buffer.reshape(below.rows(), below.cols());
    passed_down.setZero();
    for (std::size_t above = layer + 1; above < weights.size(); ++above) {
      if (architecture.layers[above].source == layer) {
        const Batch error = outputs[above].batch();
        add_product_with_transposed(gradients[above].weight, error, below);
        gradients[above].bias += error.rowwise().sum();
        add_product(passed_down, transposed(weights[above].weight), error);
      }
    }
    below = (below.array() > 0).select(passed_down, 0.0F);
  }

  const Batch error = outputs[0].batch();
  gradients[0].bias += error.rowwise().sum();
  if (architecture.layers[0].patterns) {
    table_errors.middleCols(static_cast<Eigen::Index>(start), error.cols()) = error;
    return loss;
  }
  for (Eigen::Index i = 0; i < error.cols(); ++i) {
    add_to_columns(gradients[0].weight, ActiveInputs(boards[i], architecture.encoding).indices(),
                   error.col(i).data());
  }
  return loss;
}

}  // namespace c4::eigen
