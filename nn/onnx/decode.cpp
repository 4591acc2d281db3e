// Gives another program's graph the inputs and outputs of our own exports.

#include <absl/strings/escaping.h>
#include <fmt/ranges.h>

#include "base/input_error.hpp"
#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "nn/onnx/graph.hpp"
#include "nn/onnx/parts.hpp"

namespace c4 {
namespace {

std::string layout() {
  return fmt::format(
      "c4lab expects one float32 input of shape (N, 2, {0}, {1}), and as outputs scores of shape "
      "(N, "
      "{1}), a value of shape (N,), or both. N is free, or 1",
      row_count, column_count);
}

/// Names that we need for ourselves make way.
std::string inner_name(const std::string& name) {
  return name.starts_with("c4lab/") || name == "board" || name == "scores" || name == "value"
             ? "inner/" + name
             : name;
}

void rename_within(onnx::GraphProto& graph) {
  const auto rename = [](auto& items) {
    for (auto& item : items) {
      item.set_name(inner_name(item.name()));
    }
  };
  rename(*graph.mutable_input());
  rename(*graph.mutable_output());
  rename(*graph.mutable_value_info());
  rename(*graph.mutable_initializer());
  for (onnx::NodeProto& node : *graph.mutable_node()) {
    std::ranges::transform(node.input(), node.mutable_input()->begin(), inner_name);
    std::ranges::transform(node.output(), node.mutable_output()->begin(), inner_name);
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
      if (attribute.has_g()) {
        rename_within(*attribute.mutable_g());
      }
    }
  }
}

/// PyTorch's exporter puts weights in a file beside the graph.
void take_in_data_files(onnx::GraphProto& graph, const fs::path& folder) {
  constexpr std::size_t largest = std::size_t{512} << 20U;
  std::map<std::string, std::string> files;
  for (onnx::TensorProto& tensor : *graph.mutable_initializer()) {
    if (tensor.data_location() != onnx::TensorProto::EXTERNAL) {
      continue;
    }
    std::map<std::string, std::string> place{{"offset", "0"}, {"length", std::to_string(largest)}};
    for (const auto& entry : tensor.external_data()) {
      place[entry.key()] = entry.value();
    }
    const std::string& name = place["location"];
    if (name.find('/') != std::string::npos) {
      throw InputError("its weights are in {}, which must be a file beside it", quote(name));
    }
    if (!files.contains(name)) {
      files[name] = read_file(folder / name, largest);
    }
    tensor.set_raw_data(
        files[name].substr(parse_whole_number(place["offset"], 0, std::ssize(files[name])),
                           parse_whole_number(place["length"], 0, largest)));
    tensor.clear_external_data();
    tensor.clear_data_location();
  }
}

void check_input(const onnx::GraphProto& graph) {
  if (graph.input_size() != 1) {
    throw InputError("it has {}. {}", counted(graph.input_size(), "input"), layout());
  }
  const onnx::TypeProto::Tensor& type = graph.input(0).type().tensor_type();
  const std::vector sides = mapped(type.shape().dim(), [](const auto& side) {
    return side.has_dim_value() ? std::to_string(side.dim_value()) : "N";
  });
  const auto fits = [](const std::string& side, int wanted) {
    return side == "N" || side == std::to_string(wanted);
  };
  if (!std::ranges::equal(sides, std::array{1, 2, row_count, column_count}, fits)) {
    throw InputError("its input has the shape ({}). {}", fmt::join(sides, ", "), layout());
  }
  if (type.elem_type() != onnx::TensorProto::FLOAT) {
    throw InputError("its input is not float32. {}", layout());
  }
}

/// The names of the outputs that are heads, told by their shapes.
struct HeadNames {
  std::string scores;
  std::string value;
};

HeadNames find_heads(const onnx::ModelProto& file) {
  using Shape = std::vector<std::int64_t>;
  const auto squeezed = [](Shape shape) {
    std::erase(shape, 1);
    return shape;
  };
  check_input(file.graph());
  const std::int64_t count = takes_batches(file.graph()) ? 3 : 1;
  const std::vector<Shape> shapes = output_shapes(file, count);
  HeadNames names;
  for (int i = 0; i < std::ssize(shapes); ++i) {
    const auto has_rows_of = [&](std::int64_t width) {
      return squeezed(shapes[i]) == squeezed({count, width});
    };
    std::string& name = has_rows_of(1) ? names.value : names.scores;
    if (!name.empty() || (!has_rows_of(1) && !has_rows_of(column_count))) {
      throw InputError("for {}, its output number {} has the shape ({}). {}",
                       counted(count, "board"), i + 1, fmt::join(shapes[i], ", "), layout());
    }
    name = file.graph().output(i).name();
  }
  return names;
}

onnx::ModelProto adapted(onnx::ModelProto file, const HeadNames& heads) {
  onnx::GraphProto& graph = *file.mutable_graph();
  const bool has_batches = takes_batches(graph);
  const std::string own_input = graph.input(0).name();
  const auto own_nodes = std::exchange(*graph.mutable_node(), {});
  auto weights = std::exchange(*graph.mutable_input(), {});
  graph.clear_output();
  file.set_producer_name("c4lab");

  OnnxGraph around(std::move(file));
  around.upside_down(around.input("board", {2, row_count, column_count}));
  around.add_nodes(own_input, own_nodes);
  // Its own rows may have lost an axis, as squeeze() does for one board.
  const auto in_rows = [&](const std::string& head, int width) {
    return around.apply("Reshape",
                        {around.apply("Cast", {head}, {{"to", onnx::TensorProto::FLOAT}}),
                         around.integers({-1, width})});
  };
  if (!heads.scores.empty()) {
    around.output("scores", in_rows(heads.scores, column_count), {column_count});
  }
  if (!heads.value.empty()) {
    around.output("value", in_rows(heads.value, 1), {});
  }
  file = around.finish();
  if (!has_batches) {
    file.mutable_graph()
        ->mutable_input(0)
        ->mutable_type()
        ->mutable_tensor_type()
        ->mutable_shape()
        ->mutable_dim(0)
        ->set_dim_value(1);
  }
  file.mutable_graph()->mutable_input()->Add(weights.begin() + 1, weights.end());
  return file;
}

}  // namespace

void fill_in(onnx::GraphProto& graph, const Tensors& weights) {
  auto own_nodes = std::exchange(*graph.mutable_node(), {});
  for (const auto& [name, weight] : weights) {
    const std::string input_name =
        inner_name(name.substr(is_buffer(name) ? buffer_prefix.size() : 0));
    const auto input = std::ranges::find(graph.input(), input_name, &onnx::ValueInfoProto::name);
    if (input == graph.input().end()) {
      continue;  // play does not use it
    }
    onnx::TensorProto& constant = *graph.add_initializer();
    set_floats(constant, input_name, weight);
    if (const int type = input->type().tensor_type().elem_type();
        type != onnx::TensorProto::FLOAT) {
      constant.set_name("float/" + input_name);
      set_node(*graph.add_node(), "Cast", {constant.name()}, input_name, {{"to", type}});
    }
    graph.mutable_input()->erase(input);
  }
  graph.mutable_node()->MergeFrom(own_nodes);
}

std::optional<BoardSize> board_of_graph(const onnx::ModelProto& file) {
  for (const auto& entry : file.metadata_props()) {
    if (entry.key() == board_key) {
      return parse_board(entry.value());
    }
  }
  return std::nullopt;
}

Architecture decode_onnx(const std::string& bytes, const Tensors& weights, const fs::path& folder) {
  onnx::ModelProto file;
  if (!file.ParseFromString(bytes) || file.graph().output().empty()) {
    throw InputError("it is not an ONNX file, or is cut short; export the network again");
  }
  require_own_board(board_of_graph(file).value_or(own_board), "it");
  onnx::GraphProto& graph = *file.mutable_graph();
  take_in_data_files(graph, folder);
  // Older exporters list constants among the inputs.
  auto& inputs = *graph.mutable_input();
  const auto is_constant = [&](const onnx::ValueInfoProto& input) {
    return contains(graph.initializer(), input.name(), &onnx::TensorProto::name);
  };
  inputs.erase(std::ranges::remove_if(inputs, is_constant).begin(), inputs.end());
  const bool is_our_own = file.producer_name() == "c4lab";
  if (!is_our_own) {
    rename_within(graph);
  }
  onnx::ModelProto whole = file;
  fill_in(*whole.mutable_graph(), weights);
  const HeadNames heads = find_heads(whole);
  return graph_architecture(
      absl::Base64Escape((is_our_own ? file : adapted(file, heads)).SerializeAsString()), weights,
      {.policy = !heads.scores.empty(), .value = !heads.value.empty()});
}

}  // namespace c4
