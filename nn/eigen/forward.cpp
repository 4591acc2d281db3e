#include "nn/eigen/forward.hpp"

#include <algorithm>
#include <utility>

#include "nn/eigen/backend.hpp"
#include "nn/eigen/layers.hpp"
#include "nn/eigen/products.hpp"
#include "nn/flush_denormals.hpp"

namespace c4 {
namespace eigen {
namespace {

/// The matrix that holds a layer's weights. Unless it is in a tensor's own order, it is transposed.
struct Layout {
  Eigen::Index rows, columns;
  bool is_as_tensor;
};

Layout layout_of(const Layer& layer) {
  if (layer.patterns) {
    return {layer.outputs / 2, layer.inputs, true};
  }
  return is_narrow(layer) ? Layout{layer.inputs, layer.outputs, true}
                          : Layout{layer.outputs, layer.fan_in(), false};
}

/// Lays out, for each cell, the window around it. Entries beyond the edge are left as they are.
void gather_windows(const Layer& layer, const float* planes, Batch& windows) {
  const int reach = layer.kernel / 2;
  Eigen::Index tap = 0;
  for (int channel = 0; channel < layer.inputs; ++channel, planes += cell_count) {
    for (int up = -reach; up <= reach; ++up) {
      for (int right = -reach; right <= reach; ++right, ++tap) {
        for (int row = std::max(0, -up); row < row_count - std::max(0, up); ++row) {
          const int first = (row * column_count) + std::max(0, -right);
          const int shifted = first + (up * column_count) + right;
          std::copy_n(planes + shifted, column_count - std::abs(right), &windows(first, tap));
        }
      }
    }
  }
}

void convolve(const Layer& layer, const LayerArrays& arrays, const Batch& in, Batch& out) {
  thread_local Buffer buffer;
  Batch windows = buffer.reshape(cell_count, layer.fan_in());
  windows.setZero();
  for (Eigen::Index i = 0; i < out.cols(); ++i) {
    gather_windows(layer, in.col(i).data(), windows);
    Eigen::Map<Eigen::MatrixXf> planes(out.col(i).data(), cell_count, layer.outputs);
    planes.rowwise() = arrays.bias.transpose();
    add_product_with_transposed(planes, windows, arrays.weight);
  }
}

Batch encoded_planes(const Architecture& architecture, std::span<const Board> boards) {
  thread_local Buffer buffer;
  Batch planes = buffer.reshape(architecture.layers.front().input_width(), std::ssize(boards));
  encode(boards, architecture.encoding, std::span(planes.data(), planes.size()));
  return planes;
}

void activate(Activation activation, Batch& out) {
  if (activation == Activation::relu) {
    out = out.cwiseMax(0.0F);
  } else if (activation == Activation::tanh) {
    out = out.array().tanh();
  }
}

class FrozenNetwork final : public Evaluator {
 public:
  FrozenNetwork(Architecture architecture, const Tensors& weights)
      : architecture_(std::move(architecture)), weights_(to_arrays(architecture_, weights)) {}

  void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const override {
    eigen::evaluate(architecture_, weights_, boards, results);
  }

 private:
  Architecture architecture_;
  Arrays weights_;
};

}  // namespace

Arrays to_arrays(const Architecture& architecture, const Tensors& tensors) {
  Arrays arrays;
  for (const Layer& layer : architecture.layers) {
    const float* weight = tensors.at(layer.weight_name()).values.data();
    const float* bias = tensors.at(layer.bias_name()).values.data();
    LayerArrays& added = arrays.emplace_back();
    added.bias = Eigen::VectorXf::Map(bias, layer.outputs);
    const auto [rows, columns, is_as_tensor] = layout_of(layer);
    added.weight.resize(rows, columns);
    if (is_as_tensor) {
      std::copy_n(weight, rows * columns, added.weight.data());
    } else {
      set_transposed(added.weight, Eigen::MatrixXf::Map(weight, columns, rows));
    }
  }
  return arrays;
}

Tensors to_tensors(const Architecture& architecture, const Arrays& arrays) {
  Tensors tensors = zero_tensors(architecture);
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const Layer& layer = architecture.layers[i];
    float* weight = tensors[layer.weight_name()].values.data();
    const auto [rows, columns, is_as_tensor] = layout_of(layer);
    if (is_as_tensor) {
      std::copy_n(arrays[i].weight.data(), rows * columns, weight);
    } else {
      set_transposed(Eigen::MatrixXf::Map(weight, columns, rows), arrays[i].weight);
    }
    Eigen::VectorXf::Map(tensors[layer.bias_name()].values.data(), layer.outputs) = arrays[i].bias;
  }
  return tensors;
}

Batch Buffer::reshape(Eigen::Index rows, Eigen::Index columns) {
  if (storage_.size() < rows * columns) {
    storage_.resize(rows * columns);
  }
  rows_ = rows;
  columns_ = columns;
  return batch();
}

std::size_t chunk_size(const Architecture& architecture) {
  return std::min<std::size_t>(192, architecture.positions_within(1'000'000));
}

std::span<Buffer> forward(const Architecture& architecture, const Arrays& weights,
                          std::span<const Board> boards) {
  thread_local std::vector<Buffer> outputs;
  outputs.resize(std::max(outputs.size(), weights.size()));
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const Layer& layer = architecture.layers[i];
    Batch out = outputs[i].reshape(layer.output_width(), std::ssize(boards));
    const bool is_fused =
        layer.kind == LayerKind::dense && !layer.skip && layer.activation == Activation::relu;
    const Finish finish{.bias = weights[i].bias.data(), .floor = is_fused ? 0 : Finish().floor};
    if (layer.kind == LayerKind::convolution) {
      convolve(layer, weights[i],
               layer.source ? outputs[*layer.source].batch() : encoded_planes(architecture, boards),
               out);
    } else if (layer.patterns) {
      sum_patterns(*layer.patterns, weights[i], boards, out);
    } else if (!layer.source) {
      sum_active_inputs(architecture.encoding, weights[i], boards, finish.floor, out);
    } else if (is_narrow(layer)) {
      set_transposed_product(out, weights[i].weight, outputs[*layer.source].batch(), finish);
    } else {
      set_product(out, weights[i].weight, outputs[*layer.source].batch(), finish);
    }
    if (layer.skip) {
      out += outputs[*layer.skip].batch();
    }
    activate(is_fused ? Activation::none : layer.activation, out);
  }
  return outputs;
}

void evaluate(const Architecture& architecture, const Arrays& weights,
              std::span<const Board> boards, std::span<Evaluation> results) {
  const FlushDenormals flush;
  const std::size_t chunk = chunk_size(architecture);
  for (std::size_t start = 0; start < boards.size(); start += chunk) {
    const auto part = boards.subspan(start, std::min(chunk, boards.size() - start));
    const std::span<Buffer> outputs = forward(architecture, weights, part);
    for (Eigen::Index i = 0; i < std::ssize(part); ++i) {
      Evaluation& result = results[start + i] = {};
      if (architecture.policy) {
        std::copy_n(outputs[*architecture.policy].batch().col(i).data(), column_count,
                    result.scores.begin());
      }
      if (architecture.value) {
        result.value = outputs[*architecture.value].batch()(0, i);
      }
    }
  }
}

}  // namespace eigen

std::unique_ptr<Evaluator> make_eigen_evaluator(const Architecture& architecture,
                                                const Tensors& weights) {
  return std::make_unique<eigen::FrozenNetwork>(architecture, weights);
}

}  // namespace c4
