#include "nn/model_file.hpp"

#include "base/input_error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "nn/eigen/backend.hpp"

namespace c4 {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Origin, program, run, arm, trainer, learner,
                                                backend, seed, games, generation)

namespace {

constexpr const char* format_name = "c4lab-model";

SortedJson index_to_json(std::optional<int> index) {
  return index ? SortedJson(*index) : SortedJson();
}

int int_from_json(const SortedJson& number, int largest = std::numeric_limits<int>::max()) {
  if (!number.is_number_unsigned() || number > largest) {
    throw InputError("the file is damaged: its architecture has an impossible number");
  }
  return number;
}

std::optional<int> index_from_json(const SortedJson& index) {
  return index.is_null() ? std::nullopt : std::optional(int_from_json(index));
}

template <class Enum, std::size_t Count>
Enum known(const Names<Enum, Count>& names, const std::string& word) {
  const std::optional<Enum> value = names.find(word);
  if (!value) {
    throw InputError("it uses {}, which this version of c4lab does not know", quote(word));
  }
  return *value;
}

/// Each group as its cells, numbered as in a plane.
SortedJson groups_to_json(const Patterns& patterns) {
  SortedJson groups;
  for (const Bitboard group : patterns.groups()) {
    SortedJson& cells = groups.emplace_back();
    for (int cell = 0; cell < cell_count; ++cell) {
      if ((group & numbered_cell(cell)) != 0) {
        cells.push_back(cell);
      }
    }
  }
  return groups;
}

Patterns patterns_from_json(const SortedJson& description, Encoding encoding) {
  std::vector<Bitboard> groups;
  for (const SortedJson& cells : description) {
    Bitboard& group = groups.emplace_back();
    for (const SortedJson& number : cells) {
      const int cell = int_from_json(number, cell_count - 1);
      group |= numbered_cell(cell);
    }
  }
  return {std::move(groups), encoding};
}

SortedJson architecture_to_json(const Architecture& architecture) {
  if (const std::optional<GraphNetwork>& graph = architecture.graph) {
    return {{"graph", graph->onnx}, {"policy", graph->heads.policy}, {"value", graph->heads.value}};
  }
  SortedJson layers;
  for (const Layer& layer : architecture.layers) {
    layers.push_back({{"name", layer.name},
                      {"kind", layer_kind_names.of(layer.kind)},
                      {"inputs", layer.inputs},
                      {"outputs", layer.outputs},
                      {"kernel", layer.kernel},
                      {"activation", activation_names.of(layer.activation)},
                      {"source", index_to_json(layer.source)},
                      {"skip", index_to_json(layer.skip)}});
    if (layer.patterns) {
      layers.back()["groups"] = groups_to_json(*layer.patterns);
    }
  }
  return {{"layers", layers},
          {"policy", index_to_json(architecture.policy)},
          {"value", index_to_json(architecture.value)}};
}

Architecture architecture_from_json(const SortedJson& description, Encoding encoding,
                                    const Tensors& weights) {
  if (description.contains("graph")) {
    return graph_architecture(
        description.at("graph"), weights,
        {.policy = description.at("policy"), .value = description.at("value")});
  }
  Architecture architecture{.encoding = encoding,
                            .policy = index_from_json(description.at("policy")),
                            .value = index_from_json(description.at("value"))};
  for (const SortedJson& layer : description.at("layers")) {
    architecture.layers.push_back({.name = layer.at("name"),
                                   .kind = known(layer_kind_names, layer.at("kind")),
                                   .inputs = int_from_json(layer.at("inputs")),
                                   .outputs = int_from_json(layer.at("outputs")),
                                   .kernel = int_from_json(layer.at("kernel")),
                                   .activation = known(activation_names, layer.at("activation")),
                                   .source = index_from_json(layer.at("source")),
                                   .skip = index_from_json(layer.at("skip"))});
  }
  if (!architecture.layers.empty() && architecture.layers[0].kind == LayerKind::patterns) {
    architecture.layers[0].patterns =
        patterns_from_json(description.at("layers").at(0).at("groups"), encoding);
  }
  validate(architecture);
  return architecture;
}

void check_weights(const Model& model) {
  if (!has_shapes_of(model.weights, model.architecture)) {
    throw InputError("the file is damaged: its tensors do not match its architecture");
  }
  if (!all_finite(model.weights)) {
    throw InputError("the file is damaged: some weights are not finite numbers");
  }
}

}  // namespace

std::unique_ptr<Evaluator> make_evaluator(const Model& model) {
  return model.architecture.graph ? make_graph_evaluator(model)
                                  : make_eigen_evaluator(model.architecture, model.weights);
}

Safetensors model_contents(const Model& model) {
  return {.metadata = {{"format", format_name},
                       {"format_version", std::to_string(model_format_version)},
                       {"board", own_board.text()},
                       {"encoding", std::string(encoding_names.of(model.architecture.encoding))},
                       {"architecture", architecture_to_json(model.architecture).dump()},
                       {"origin", SortedJson(model.origin)
                                      .dump(-1, ' ', false, SortedJson::error_handler_t::replace)}},
          .tensors = model.weights};
}

BoardSize board_of_model(const std::map<std::string, std::string>& metadata) {
  // Files from before the board was recorded are all for the standard one.
  return metadata.contains("board") ? parse_board(metadata.at("board")) : standard_board;
}

Model decode_model(std::string_view bytes) {
  auto [metadata, tensors] = read_safetensors(bytes);
  if (metadata["format"] != format_name) {
    throw InputError(
        "it is a safetensors file, but not a c4lab model: it has weights and no layers. To play a "
        "PyTorch network, export it to ONNX or TorchScript");
  }
  if (metadata["format_version"] != "1" && metadata["format_version"] != "2") {
    throw InputError(
        "its format version is {}, and this c4lab reads up to version {}; update c4lab",
        quote(metadata["format_version"]), model_format_version);
  }
  require_own_board(board_of_model(metadata), "it");
  try {
    Model model{.architecture =
                    architecture_from_json(SortedJson::parse(metadata["architecture"]),
                                           known(encoding_names, metadata["encoding"]), tensors),
                .weights = std::move(tensors),
                .origin = SortedJson::parse(metadata["origin"])};
    check_weights(model);
    return model;
  } catch (const SortedJson::exception&) {
    throw InputError("the file is damaged: its architecture or origin cannot be read");
  }
}

}  // namespace c4
