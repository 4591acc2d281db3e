#include "nn/shapes.hpp"

#include <utility>

#include <fmt/format.h>

#include "base/input_error.hpp"

namespace c4 {
namespace {

/// Appends a layer, with its inputs sized to fit its source, and returns its index.
int add(Architecture& network, Layer layer) {
  const bool dense = layer.kind == LayerKind::dense;
  if (layer.source) {
    const Layer& source = network.layers[*layer.source];
    layer.inputs = dense ? source.output_width() : source.outputs;
  } else {
    layer.inputs = dense ? input_count(network.encoding) : plane_count(network.encoding) + 1;
  }
  network.layers.push_back(std::move(layer));
  return static_cast<int>(network.layers.size()) - 1;
}

Layer dense(std::string name, std::optional<int> source, int outputs, Activation activation) {
  return {.name = std::move(name), .outputs = outputs, .activation = activation, .source = source};
}

Layer convolution(std::string name, std::optional<int> source, int channels, int kernel,
                  std::optional<int> skip = std::nullopt) {
  return {.name = std::move(name),
          .kind = LayerKind::convolution,
          .outputs = channels,
          .kernel = kernel,
          .activation = Activation::relu,
          .source = source,
          .skip = skip};
}

std::optional<int> add_patterns(Architecture& network, const PatternShape& shape) {
  if (shape.width % pattern_width_step != 0) {
    throw InputError("the patterns' width, {}, is not a multiple of {}", shape.width,
                     pattern_width_step);
  }
  const Patterns patterns(choose_groups(shape.groups, shape.cells), network.encoding);
  network.layers.push_back({.name = "patterns",
                            .kind = LayerKind::patterns,
                            .inputs = patterns.row_total(),
                            .outputs = 2 * shape.width,
                            .activation = Activation::relu,
                            .patterns = patterns});
  return 0;
}

std::optional<int> add_dense_trunk(Architecture& network, const NetworkShape& shape) {
  std::optional<int> last =
      shape.kind == NetworkKind::patterns ? add_patterns(network, shape.patterns) : std::nullopt;
  for (std::size_t i = 0; i < shape.hidden.size(); ++i) {
    last = add(network,
               dense(fmt::format("hidden{}", i + 1), last, shape.hidden[i], Activation::relu));
  }
  return last;
}

/// No batch normalisation: a position's outputs must not depend on the others in its batch.
std::optional<int> add_residual_trunk(Architecture& network, const NetworkShape& shape) {
  constexpr int head_channels = 8;
  int last = add(network, convolution("stem", std::nullopt, shape.channels, 3));
  for (int block = 1; block <= shape.blocks; ++block) {
    const int inner =
        add(network, convolution(fmt::format("block{}.first", block), last, shape.channels, 3));
    last = add(network,
               convolution(fmt::format("block{}.second", block), inner, shape.channels, 3, last));
  }
  return add(network, convolution("reduce", last, head_channels, 1));
}

}  // namespace

Architecture build_architecture(const NetworkShape& shape, Heads heads) {
  Architecture network{.encoding = shape.inputs};
  const std::optional<int> trunk = shape.kind == NetworkKind::residual
                                       ? add_residual_trunk(network, shape)
                                       : add_dense_trunk(network, shape);
  if (heads.policy) {
    network.policy = add(network, dense("policy", trunk, column_count, Activation::none));
  }
  if (heads.value) {
    network.value = add(network, dense("value", trunk, 1, Activation::tanh));
  }
  validate(network);
  return network;
}

}  // namespace c4
