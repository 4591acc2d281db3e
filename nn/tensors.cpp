#include "nn/tensors.hpp"

#include <algorithm>
#include <cmath>

namespace c4 {

Tensors zero_tensors(const Architecture& architecture) {
  Tensors tensors;
  for (const Layer& layer : architecture.layers) {
    const auto outputs = static_cast<std::size_t>(layer.outputs);
    tensors[layer.weight_name()] = {.shape = layer.weight_shape(),
                                    .values = std::vector<float>(layer.weight_count())};
    tensors[layer.bias_name()] = {.shape = {layer.outputs}, .values = std::vector<float>(outputs)};
  }
  return tensors;
}

Tensors initial_weights(const Architecture& architecture, Rng rng) {
  Tensors weights = zero_tensors(architecture);
  for (const Layer& layer : architecture.layers) {
    const double bound = layer.patterns ? 0.02 : 1 / std::sqrt(layer.fan_in());
    for (const std::string& name : {layer.weight_name(), layer.bias_name()}) {
      for (float& value : weights[name].values) {
        value = static_cast<float>(rng.uniform(-bound, bound));
      }
    }
  }
  return weights;
}

Architecture graph_architecture(std::string onnx, const Tensors& weights, Heads heads) {
  Architecture architecture{.graph = GraphNetwork{.onnx = std::move(onnx), .heads = heads}};
  for (const auto& [name, tensor] : weights) {
    architecture.graph->shapes[name] = tensor.shape;
  }
  validate(architecture);
  return architecture;
}

bool has_shapes_of(const Tensors& tensors, const Architecture& architecture) {
  Tensors shapes;  // with no values, since a damaged file can claim any size
  if (architecture.graph) {
    for (const auto& [name, shape] : architecture.graph->shapes) {
      shapes[name].shape = shape;
    }
  }
  for (const Layer& layer : architecture.layers) {
    shapes[layer.weight_name()].shape = layer.weight_shape();
    shapes[layer.bias_name()].shape = {layer.outputs};
  }
  return same_shapes(tensors, shapes);
}

bool same_shapes(const Tensors& one, const Tensors& other) {
  return std::ranges::equal(one, other, [](const auto& a, const auto& b) {
    return a.first == b.first && a.second.shape == b.second.shape;
  });
}

std::size_t weight_count(const Tensors& tensors) {
  std::size_t count = 0;
  for (const auto& [name, tensor] : tensors) {
    count += is_buffer(name) ? 0 : tensor.values.size();
  }
  return count;
}

double largest_gap(const Tensors& one, const Tensors& other) {
  double gap = 0;
  for (const auto& [name, tensor] : one) {
    const std::vector<float>& others = other.at(name).values;
    for (std::size_t i = 0; i < tensor.values.size(); ++i) {
      const double difference = std::abs(tensor.values[i] - others.at(i));
      gap = std::isnan(difference) ? INFINITY : std::max(gap, difference);
    }
  }
  return gap;
}

bool all_below(const Tensors& tensors, float limit) {
  unsigned beyond = 0;  // no early exit, so that many are tested at once
  for (const auto& [name, tensor] : tensors) {
    for (const float value : is_buffer(name) ? std::span<const float>() : tensor.values) {
      beyond |= std::abs(value) < limit ? 0U : 1U;
    }
  }
  return beyond == 0;
}

void blend(Tensors& weights, const Tensors& other, float share) {
  for (auto& [name, tensor] : weights) {
    std::ranges::transform(
        tensor.values, other.at(name).values, tensor.values.begin(),
        [=](float own, float goal) { return own == goal ? own : own + (share * (goal - own)); });
  }
}

}  // namespace c4
