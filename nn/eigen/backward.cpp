#include "nn/eigen/layers.hpp"
#include "nn/eigen/products.hpp"
#include "nn/loss.hpp"

namespace c4::eigen {
namespace {

// Each `_errors` function replaces a head's outputs with the errors of its sums, and returns the
// summed loss.

double policy_errors(const Lesson& lesson, std::size_t start, float share, Batch scores) {
  double loss = 0;
  for (Eigen::Index i = 0; i < scores.cols(); ++i) {
    const std::size_t at = start + i;
    ColumnScores own{};
    std::copy_n(scores.col(i).data(), column_count, own.begin());
    const PositionLoss position = scores_loss(lesson, at, own);
    loss += position.loss;
    for (Column column = 0; column < column_count; ++column) {
      scores(column, i) = position.gradient[column] * share;
    }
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
  const float loss = -(((1 + targets) * (((1 + values) / 2).abs() + least_chance).log()) +
                       ((1 - targets) * (((1 - values) / 2).abs() + least_chance).log()))
                          .sum() /
                     2;
  values = (values - targets) * share;
  return loss;
}

/// Adds the gradients of a layer that is not the first, and the errors of its inputs.
void pass_down(const Layer& layer, const LayerArrays& weights, const Batch& error,
               const Batch& inputs, LayerArrays& gradients, Batch& input_errors) {
  if (layer.kind == LayerKind::convolution) {
    pass_down_convolution(layer, weights, error, inputs, gradients, &input_errors);
    return;
  }
  gradients.bias += error.rowwise().sum();
  if (is_narrow(layer)) {
    add_product_with_transposed(gradients.weight, inputs, error);
    add_product(input_errors, weights.weight, error);
    return;
  }
  thread_local Buffer buffer;
  const Batch turned = buffer.reshape(layer.inputs, layer.outputs);
  set_transposed(turned, weights.weight);
  add_product_with_transposed(gradients.weight, error, inputs);
  add_product(input_errors, turned, error);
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
        pass_down(architecture.layers[above], weights[above], outputs[above].batch(), below,
                  gradients[above], passed_down);
      }
      if (architecture.layers[above].skip == layer) {
        passed_down += outputs[above].batch();
      }
    }
    below = (below.array() > 0).select(passed_down, 0.0F);
  }

  const Batch error = outputs[0].batch();
  if (const Layer& first = architecture.layers[0]; first.kind == LayerKind::convolution) {
    pass_down_convolution(first, weights[0], error, encoded_cells(architecture, boards),
                          gradients[0], nullptr);
    return loss;
  }
  gradients[0].bias += error.rowwise().sum();
  if (architecture.layers[0].patterns) {
    table_errors.middleCols(static_cast<Eigen::Index>(start), error.cols()) = error;
  } else {
    add_input_gradient(architecture.encoding, boards, error, gradients[0].weight);
  }
  return loss;
}

}  // namespace c4::eigen
