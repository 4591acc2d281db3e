// A Kaggle agent is the Python in kaggle/, and a graph as data.

#include <set>

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>

#include "base/input_error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "nn/onnx/parts.hpp"

namespace c4 {
namespace embedded {
std::string_view agent_operators();
std::string_view agent_search();
std::string_view agent_main();
}  // namespace embedded
namespace {

template <class Numbers>
std::string bytes_of(const Numbers& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof *numbers.data()};
}

template <class Numbers>
Json list_of(const Numbers& numbers) {
  return std::vector(numbers.begin(), numbers.end());
}

/// ONNX keeps a tensor as raw bytes, or in a list whose type may be wider than its own.
Json tensor_json(const onnx::TensorProto& tensor) {
  Json json{{"type", tensor.data_type()}, {"shape", list_of(tensor.dims())}};
  if (tensor.int32_data().empty()) {
    json["bytes"] =
        absl::Base64Escape(tensor.raw_data() + bytes_of(tensor.float_data()) +
                           bytes_of(tensor.double_data()) + bytes_of(tensor.int64_data()));
  } else {
    json["numbers"] = list_of(tensor.int32_data());
  }
  return json;
}

Json attribute_json(const onnx::AttributeProto& attribute) {
  switch (attribute.type()) {
    case onnx::AttributeProto::FLOAT:
      return attribute.f();
    case onnx::AttributeProto::INT:
      return attribute.i();
    case onnx::AttributeProto::STRING:
      return attribute.s();
    case onnx::AttributeProto::TENSOR:
      return tensor_json(attribute.t());
    case onnx::AttributeProto::FLOATS:
      return list_of(attribute.floats());
    case onnx::AttributeProto::STRINGS:
      return list_of(attribute.strings());
    default:
      return list_of(attribute.ints());
  }
}

Json graph_json(const onnx::GraphProto& graph) {
  Json json{{"takes_batches", takes_batches(graph)}, {"constants", Json::object()}};
  for (const onnx::TensorProto& tensor : graph.initializer()) {
    json["constants"][tensor.name()] = tensor_json(tensor);
  }
  std::set<std::string> unknown;
  for (const onnx::NodeProto& node : graph.node()) {
    Json attributes = Json::object();
    for (const onnx::AttributeProto& attribute : node.attribute()) {
      attributes[attribute.name()] = attribute_json(attribute);
    }
    json["nodes"].push_back(
        {node.op_type(), list_of(node.input()), list_of(node.output()), attributes});
    if (embedded::agent_operators().find(fmt::format("    \"{}\": ", node.op_type())) ==
        std::string_view::npos) {
      unknown.insert(quote(node.op_type()));
    }
  }
  if (!unknown.empty()) {
    throw InputError("an agent has only NumPy, and does not know this network's ONNX operators {}",
                     fmt::join(unknown, ", "));
  }
  return json;
}

/// What the network gives in one position, so that the agent can check its own arithmetic.
Json known_answer(const Model& model) {
  Board board;
  for (const Column column : {1, 1, 2, 0, 0}) {  // which ends the game on no board
    board = board.after(column);
  }
  Evaluation answer;
  make_evaluator(model)->evaluate({&board, 1}, {&answer, 1});
  return {{"position", {fmt::to_string(board.mine()), fmt::to_string(board.taken())}},
          {"scores", answer.scores},
          {"value", answer.value}};
}

}  // namespace

std::string write_kaggle_agent(const Model& model, int expansions) {
  const Json contents{{"graph", graph_json(as_onnx(model).graph())},
                      {"check", known_answer(model)},
                      {"expansions", expansions}};
  // No text of the model's can end the string that holds it.
  const std::string literal = absl::StrReplaceAll(
      contents.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace),
      {{"'", "\\u0027"}});
  std::string file =
      "\"\"\"A Kaggle ConnectX agent, made by c4lab. It needs only NumPy.\"\"\"\n\nfrom __future__ "
      "import annotations\n";
  file += joined_python(
      {embedded::agent_operators(), embedded::agent_search(), embedded::agent_main()});
  return absl::StrReplaceAll(
      file,
      {{"CONTENTS = \"\"", "CONTENTS = r'" + literal + "'"},
       {"COLUMNS, ROWS, CONNECT = 7, 6, 4",
        fmt::format("COLUMNS, ROWS, CONNECT = {}, {}, {}", column_count, row_count, line_length)}});
}

}  // namespace c4
