#include "nn/onnx/graph.hpp"

#include <numeric>

namespace c4 {
namespace {

void describe(onnx::ValueInfoProto& value, const std::string& name,
              const OnnxGraph::Integers& shape) {
  value.set_name(name);
  onnx::TypeProto::Tensor& type = *value.mutable_type()->mutable_tensor_type();
  type.set_elem_type(onnx::TensorProto::FLOAT);
  type.mutable_shape()->add_dim()->set_dim_param("batch");
  for (const std::int64_t size : shape) {
    type.mutable_shape()->add_dim()->set_dim_value(size);
  }
}

}  // namespace

OnnxGraph::OnnxGraph() {
  // The versions of 2022, which every runtime in use reads.
  model_.set_ir_version(8);
  model_.add_opset_import()->set_version(17);
  model_.set_producer_name("c4lab");
  model_.set_producer_version(C4LAB_VERSION);
  model_.mutable_graph()->set_name("connect_four");
}

std::string OnnxGraph::input(const std::string& name, const Integers& shape) {
  describe(*model_.mutable_graph()->add_input(), name, shape);
  return name;
}

void OnnxGraph::output(const std::string& name, const std::string& tensor, const Integers& shape) {
  reshape(tensor, shape);
  model_.mutable_graph()->mutable_node()->rbegin()->set_output(0, name);
  describe(*model_.mutable_graph()->add_output(), name, shape);
}

std::string OnnxGraph::constant(const Tensor& tensor, const std::string& name) {
  onnx::TensorProto& added = *model_.mutable_graph()->add_initializer();
  set_floats(added, name.empty() ? fresh_name() : name, tensor);
  return added.name();
}

std::string OnnxGraph::integers(const Integers& values) {
  onnx::TensorProto& added = *model_.mutable_graph()->add_initializer();
  added.set_name(fresh_name());
  added.set_data_type(onnx::TensorProto::INT64);
  added.add_dims(std::ssize(values));
  added.mutable_int64_data()->Assign(values.begin(), values.end());
  return added.name();
}

std::string OnnxGraph::apply(const std::string& operation, const std::vector<std::string>& inputs,
                             const Attributes& attributes) {
  onnx::NodeProto& node = *model_.mutable_graph()->add_node();
  set_node(node, operation, inputs, fresh_name(), attributes);
  return node.output(0);
}

std::string OnnxGraph::reshape(const std::string& tensor, Integers shape) {
  shape.insert(shape.begin(), 0);  // keeps that axis as it is
  return apply("Reshape", {tensor, integers(shape)});
}

std::string OnnxGraph::join(const std::vector<std::string>& tensors) {
  return apply("Concat", tensors, {{"axis", 1}});
}

std::string OnnxGraph::sum(const std::string& tensor, std::int64_t axis) {
  return apply("ReduceSum", {tensor, integers({axis})}, {{"keepdims", 0}});
}

std::string OnnxGraph::upside_down(const std::string& planes) {
  Integers rows(row_count);
  std::iota(rows.rbegin(), rows.rend(), 0);
  return apply("Gather", {planes, integers(rows)}, {{"axis", 2}});
}

void OnnxGraph::add_nodes(const std::string& input,
                          const google::protobuf::RepeatedPtrField<onnx::NodeProto>& nodes) {
  model_.mutable_graph()->mutable_node()->rbegin()->set_output(0, input);
  model_.mutable_graph()->mutable_node()->MergeFrom(nodes);
}

void set_floats(onnx::TensorProto& constant, const std::string& name, const Tensor& tensor) {
  constant.set_name(name);
  constant.set_data_type(onnx::TensorProto::FLOAT);
  constant.mutable_dims()->Assign(tensor.shape.begin(), tensor.shape.end());
  constant.mutable_float_data()->Assign(tensor.values.begin(), tensor.values.end());
}

void set_node(onnx::NodeProto& node, const std::string& operation,
              const std::vector<std::string>& inputs, const std::string& output,
              const OnnxGraph::Attributes& attributes) {
  node.set_op_type(operation);
  node.mutable_input()->Assign(inputs.begin(), inputs.end());
  node.add_output(output);
  for (const auto& [name, value] : attributes) {
    onnx::AttributeProto& attribute = *node.add_attribute();
    attribute.set_name(name);
    if (const auto* list = std::get_if<Integers>(&value)) {
      attribute.set_type(onnx::AttributeProto::INTS);
      attribute.mutable_ints()->Assign(list->begin(), list->end());
    } else {
      attribute.set_type(onnx::AttributeProto::INT);
      attribute.set_i(std::get<std::int64_t>(value));
    }
  }
}

}  // namespace c4
