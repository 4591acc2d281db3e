#include <vector>

#include <absl/strings/escaping.h>

#include "base/input_error.hpp"
#include "nn/onnx/board_features.hpp"
#include "nn/onnx/parts.hpp"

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

onnx::ModelProto layers_as_onnx(const Model& model) {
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

onnx::ModelProto graph_with_its_weights(const Model& model) {
  onnx::ModelProto file;
  std::string bytes;
  if (!absl::Base64Unescape(model.architecture.graph->onnx, &bytes) ||
      !file.ParseFromString(bytes)) {
    throw InputError("the file is damaged: its graph cannot be read");
  }
  fill_in(*file.mutable_graph(), model.weights);
  // A user's module may have a head that its learner did not train.
  auto& outputs = *file.mutable_graph()->mutable_output();
  if (const Heads heads = model.architecture.heads();
      outputs.size() == 2 && heads.policy != heads.value) {
    outputs.DeleteSubrange(outputs[0].name() == (heads.policy ? "scores" : "value") ? 1 : 0, 1);
  }
  return file;
}

}  // namespace

onnx::ModelProto as_onnx(const Model& model) {
  return model.architecture.graph ? graph_with_its_weights(model) : layers_as_onnx(model);
}

}  // namespace c4
