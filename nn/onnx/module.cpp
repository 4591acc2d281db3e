#include "nn/onnx/module.hpp"

#include <vector>

#include "nn/onnx/board_features.hpp"

namespace c4 {
namespace {

using Integers = OnnxGraph::Integers;

std::string product(OnnxGraph& graph, const Layer& layer, const std::string& source,
                    const std::string& weight, const std::string& bias) {
  if (layer.kind == LayerKind::dense) {
    return graph.apply("Gemm", {graph.reshape(source, {layer.inputs}), weight, bias},
                       {{"transB", 1}});
  }
  const std::string planes = graph.reshape(source, {layer.inputs, row_count, column_count});
  return graph.apply("Conv", {planes, weight, bias}, {{"pads", Integers(4, layer.kernel / 2)}});
}

std::string encode_onnx(const Model& model) {
  const Architecture& architecture = model.architecture;
  OnnxGraph graph;
  BoardFeatures features(graph, graph.input("board", {2, row_count, column_count}),
                         architecture.encoding);
  std::vector<std::string> outputs;
  for (const Layer& layer : architecture.layers) {
    const auto stored = [&](const std::string& name) {
      return graph.constant(model.weights.at(name), name);
    };
    const std::string weight = stored(layer.weight_name());
    const std::string bias = stored(layer.bias_name());
    std::string out;
    if (layer.patterns) {
      out = graph.apply("Add", {features.pattern_sums(layer, weight), bias});
    } else {
      const std::string source = layer.source ? outputs[*layer.source] : features.inputs_of(layer);
      out = product(graph, layer, source, weight, bias);
    }
    if (layer.skip) {
      out = graph.apply("Add", {out, outputs[*layer.skip]});
    }
    if (layer.activation != Activation::none) {
      out = graph.apply(layer.activation == Activation::relu ? "Relu" : "Tanh", {out});
    }
    outputs.push_back(out);
  }
  if (architecture.policy) {
    graph.output("scores", outputs[*architecture.policy], {column_count});
  }
  if (architecture.value) {
    graph.output("value", outputs[*architecture.value], {});
  }
  return graph.finish();
}

}  // namespace
}  // namespace c4

const c4::OnnxModule* c4lab_onnx_module() {
  static constexpr c4::OnnxModule module{c4::encode_onnx};
  return &module;
}
