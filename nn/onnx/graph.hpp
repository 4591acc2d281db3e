#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include <onnx.pb.h>

#include "nn/tensors.hpp"

namespace c4 {

/// An ONNX graph under construction. Tensors go by their names, and have the batch as axis 0.
class OnnxGraph {
 public:
  using Integers = std::vector<std::int64_t>;
  using Attributes = std::map<std::string, std::variant<std::int64_t, Integers>>;

  OnnxGraph();
  /// Goes on from the nodes of another program's graph.
  explicit OnnxGraph(onnx::ModelProto begun) : model_(std::move(begun)) {}

  /// Shapes leave out the batch.
  std::string input(const std::string& name, const Integers& shape);
  void output(const std::string& name, const std::string& tensor, const Integers& shape);

  std::string constant(const Tensor& tensor, const std::string& name = "");
  std::string scalar(float value) { return constant({.values = {value}}); }
  std::string integers(const Integers& values);

  std::string apply(const std::string& operation, const std::vector<std::string>& inputs,
                    const Attributes& attributes = {});
  std::string reshape(const std::string& tensor, Integers shape);
  /// Of [batch, planes, rows, columns].
  std::string upside_down(const std::string& planes);
  std::string join(const std::vector<std::string>& tensors);
  std::string sum(const std::string& tensor, std::int64_t axis);

  /// Appends nodes that know the latest tensor by this name.
  void add_nodes(const std::string& input,
                 const google::protobuf::RepeatedPtrField<onnx::NodeProto>& nodes);

  onnx::ModelProto finish() { return std::move(model_); }

 private:
  std::string fresh_name() { return "c4lab/" + std::to_string(names_++); }

  onnx::ModelProto model_;
  int names_ = 0;
};

void set_floats(onnx::TensorProto& constant, const std::string& name, const Tensor& tensor);

void set_node(onnx::NodeProto& node, const std::string& operation,
              const std::vector<std::string>& inputs, const std::string& output,
              const OnnxGraph::Attributes& attributes);

}  // namespace c4
