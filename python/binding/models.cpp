// Architectures and weights, on their way between a model's file and a torch.nn.Module.

#include "arena/players/outside/outside_player.hpp"
#include "lab/store/players.hpp"
#include "nn/networks/networks.hpp"
#include "nn/onnx/module.hpp"
#include "python/binding/binding.hpp"

namespace c4::python {
namespace {

/// Named dense layers with ReLU between them, the last of which gives the scores.
Architecture perceptron_of(const std::vector<std::pair<std::string, int>>& layers, bool has_turn) {
  Architecture network{.encoding = has_turn ? Encoding::discs_and_turn : Encoding::discs};
  for (const auto& [name, outputs] : layers) {
    network.policy =
        add_layer(network, {.name = name, .outputs = outputs, .activation = Activation::relu});
  }
  network.layers.back().activation = Activation::none;
  validate(network);
  return network;
}

/// [column, state, group], as Patterns::term() gives them.
py::array_t<std::int64_t> terms_of(const Patterns& patterns) {
  const py::ssize_t groups = std::ssize(patterns.groups());
  py::array_t<std::int64_t> terms(
      {py::ssize_t{column_count}, py::ssize_t{PatternIndex::state_count}, groups});
  std::int64_t* term = terms.mutable_data();
  for (Column column = 0; column < column_count; ++column) {
    for (int state = 0; state < PatternIndex::state_count; ++state) {
      for (int group = 0; group < groups; ++group) {
        *term++ = patterns.term(column, state, group);
      }
    }
  }
  return terms;
}

void bind_layers(py::module_& module) {
  py::class_<Layer>(module, "Layer")
      .def_readonly("name", &Layer::name)
      .def_readonly("inputs", &Layer::inputs)
      .def_readonly("outputs", &Layer::outputs)
      .def_readonly("kernel", &Layer::kernel)
      .def_readonly("source", &Layer::source)
      .def_readonly("skip", &Layer::skip)
      .def("kind", [](const Layer& layer) { return layer_kind_names.of(layer.kind); })
      .def("activation", [](const Layer& layer) { return activation_names.of(layer.activation); })
      .def("terms", [](const Layer& layer) { return terms_of(layer.patterns.value()); })
      .def("ply_start", [](const Layer& layer) { return layer.patterns.value().ply_start(); });
}

/// Why a Kaggle agent could not play it, or nothing.
std::string objection_of_an_agent(const Architecture& architecture, const py::dict& weights) try {
  if (architecture.graph) {
    onnx_module().write_agent({.architecture = architecture, .weights = to_tensors(weights)}, 0);
  }
  return "";
} catch (const InputError& error) {
  return error.what();
}

}  // namespace

Floats outputs_for_samples(const Evaluator& network) {
  const std::vector<Board> boards = sample_boards();
  std::vector<Evaluation> results(boards.size());
  network.evaluate(boards, results);
  Floats outputs({std::ssize(boards), py::ssize_t{column_count + 1}});
  for (py::ssize_t i = 0; i < std::ssize(boards); ++i) {
    *std::ranges::copy(results[i].scores, outputs.mutable_data(i)).out = results[i].value;
  }
  return outputs;
}

void bind_models(py::module_& module, py::class_<Context>& context) {
  module.def("lines", [] {
    const std::vector<Bitboard> lines = all_lines();
    Floats cells({std::ssize(lines), py::ssize_t{cell_count}});
    for (py::ssize_t i = 0; i < cells.size(); ++i) {
      cells.mutable_data()[i] =
          (lines[i / cell_count] & numbered_cell(static_cast<int>(i % cell_count))) != 0 ? 1 : 0;
    }
    return cells;
  });
  module.attr("buffer_prefix") = buffer_prefix;
  module.def("sample_planes", [] { return planes_of(sample_boards()); });
  bind_layers(module);
  py::class_<Architecture>(module, "Architecture")
      .def_static("perceptron", perceptron_of)
      .def_static("graph",
                  [](const std::string& onnx, const py::dict& weights) {
                    return onnx_module().decode(onnx, to_tensors(weights), {});
                  })
      .def_readonly("layers", &Architecture::layers)
      .def_readonly("policy", &Architecture::policy)
      .def_readonly("value", &Architecture::value)
      .def("encoding", [](const Architecture& own) { return encoding_names.of(own.encoding); })
      .def("heads",
           [](const Architecture& own) { return std::pair(own.heads().policy, own.heads().value); })
      .def("takes", [](const Architecture& own,
                       const py::dict& weights) { return has_shapes_of(to_tensors(weights), own); })
      .def("outputs_for_samples",
           [](const Architecture& own, const py::dict& weights) {
             return outputs_for_samples(
                 *make_evaluator({.architecture = own, .weights = to_tensors(weights)}));
           })
      .def("objection_of_an_agent", objection_of_an_agent)
      // As a model's file, whose reader checks it.
      .def(py::pickle(
          [](const Architecture& own) {
            return py::bytes(encode_model({.architecture = own, .weights = zero_tensors(own)}));
          },
          [](const py::bytes& file) { return decode_model(std::string(file)).architecture; }))
      .def("__deepcopy__", [](const Architecture& own, const py::dict& /*memo*/) { return own; });
  context.def("add_model", [](Context& own, const std::string& name,
                              const Architecture& architecture, const py::dict& weights) {
    return own.code.add(name, Model{.architecture = architecture, .weights = to_tensors(weights)});
  });
  context.def("read_model", [](Context& own, const std::string& name) {
    const std::shared_ptr<const Model> model = parse_model(name, own);
    return py::make_tuple(Architecture(model->architecture), to_python(model->weights));
  });
  context.def("warn", &Context::warn);
}

}  // namespace c4::python
