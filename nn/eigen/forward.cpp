#include "nn/eigen/forward.hpp"

#include <algorithm>
#include <utility>

#include "nn/eigen/backend.hpp"
#include "nn/eigen/distinct_boards.hpp"
#include "nn/eigen/layers.hpp"
#include "nn/eigen/products.hpp"
#include "nn/eigen/winograd.hpp"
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

/// A tensor has a channel's cells or taps together, and we a cell's or a tap's channels. For a
/// layer that reads those, this is how many each channel has.
int places_read(const Architecture& architecture, const Layer& layer) {
  if (layer.kind == LayerKind::convolution) {
    return layer.kernel * layer.kernel;
  }
  return layer.source ? architecture.layers[*layer.source].cells() : 1;
}

/// Transposes each output's weights, which are `groups` runs of equal length.
void regroup(float* weight, const Layer& layer, int groups) {
  const int length = layer.fan_in() / groups;
  for (int output = 0; std::min(groups, length) > 1 && output < layer.outputs; ++output) {
    float* const own = weight + (std::int64_t{output} * layer.fan_in());
    Eigen::MatrixXf::Map(own, groups, length) =
        Eigen::MatrixXf::Map(own, length, groups).transpose().eval();
  }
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
      : architecture_(std::move(architecture)), weights_(to_arrays(architecture_, weights)) {
    prepare(architecture_, weights_);
  }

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
    std::vector<float> regrouped;
    if (const int places = places_read(architecture, layer); places > 1) {
      regrouped.assign(weight, weight + layer.weight_count());
      regroup(regrouped.data(), layer, layer.fan_in() / places);
      weight = regrouped.data();
    }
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
    regroup(weight, layer, places_read(architecture, layer));
    Eigen::VectorXf::Map(tensors[layer.bias_name()].values.data(), layer.outputs) = arrays[i].bias;
  }
  return tensors;
}

void prepare(const Architecture& architecture, Arrays& weights) {
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (winograd::suits(architecture.layers[i])) {
      weights[i].at_points = winograd::at_points(weights[i].weight);
    }
  }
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
  return std::min<std::size_t>(DistinctBoards::most, architecture.positions_within(1'000'000));
}

std::span<Buffer> forward(const Architecture& architecture, const Arrays& weights,
                          std::span<const Board> boards) {
  thread_local std::vector<Buffer> outputs;
  outputs.resize(std::max(outputs.size(), weights.size()));
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const Layer& layer = architecture.layers[i];
    Batch out = outputs[i].reshape(layer.output_width(), std::ssize(boards));
    const bool is_convolution = layer.kind == LayerKind::convolution;
    const bool is_fused = layer.activation == Activation::relu &&
                          (is_convolution || (layer.kind == LayerKind::dense && !layer.skip));
    const Finish finish{.bias = weights[i].bias.data(), .floor = is_fused ? 0 : Finish().floor};
    if (is_convolution) {
      const Batch skip = outputs[layer.skip.value_or(0)].batch();
      convolve(layer, weights[i],
               layer.source ? outputs[*layer.source].batch() : encoded_cells(architecture, boards),
               layer.skip ? &skip : nullptr, finish.floor, out);
    } else if (layer.patterns) {
      sum_patterns(*layer.patterns, weights[i], boards, out);
    } else if (!layer.source) {
      sum_active_inputs(architecture.encoding, weights[i], boards, finish.floor, out);
    } else if (is_narrow(layer)) {
      set_transposed_product(out, weights[i].weight, outputs[*layer.source].batch(), finish);
    } else {
      set_product(out, weights[i].weight, outputs[*layer.source].batch(), finish);
    }
    if (layer.skip && !is_convolution) {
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
  // A value's tanh may round by its place in the batch, and the searches that use it repeat little.
  const bool merges = !architecture.value;
  thread_local DistinctBoards distinct;
  for (std::size_t start = 0; start < boards.size(); start += chunk) {
    const auto part = boards.subspan(start, std::min(chunk, boards.size() - start));
    const std::span<Buffer> outputs =
        forward(architecture, weights, merges ? distinct.of(part) : part);
    for (Eigen::Index i = 0; i < std::ssize(part); ++i) {
      Evaluation& result = results[start + i] = {};
      if (architecture.policy) {
        const Eigen::Index place = merges ? distinct.place_of(i) : i;
        std::copy_n(outputs[*architecture.policy].batch().col(place).data(), column_count,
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
