#include "nn/networks/networks.hpp"

#include "nn/networks/source.hpp"

namespace c4 {
namespace {

std::vector<int> read_layer_widths(const Setting& setting) {
  constexpr std::size_t most_layers = 64;
  if (setting.values.empty() || setting.values.size() > most_layers ||
      (!setting.is_list && !as_number(setting.values[0]))) {
    throw InputError("give from 1 to {} layer widths in brackets, such as [128, 128]", most_layers);
  }
  std::vector<int> widths;
  for (const std::string& width : setting.values) {
    if (width.size() == 3 && width.starts_with('0')) {
      throw InputError("the comma before {} is ambiguous; write thousands as 1024", quote(width));
    }
    widths.push_back(static_cast<int>(parse_whole_number(width, 1, max_layer_outputs)));
  }
  return widths;
}

codecs::Codec<std::vector<int>> layer_widths() {
  return {fmt::format("a list of widths, each 1 to {}", with_commas(max_layer_outputs)),
          read_layer_widths, [](const std::vector<int>& widths) {
            return fmt::format("[{}]", fmt::join(widths, ", "));
          }};
}

}  // namespace

const Registry<NetworkKind>& networks() {
  static const Registry<NetworkKind> all{{
      C4_KIND(NetworkKind, perceptron_network),
      C4_KIND(NetworkKind, residual_network),
      C4_KIND(NetworkKind, pattern_network),
  }};
  return all;
}

std::vector<Option> network_keys() {
  return {
      option("network.kind", C4_FIELD(NetworkShape, kind), networks().codec(),
             "Dense layers, convolutions with skip connections, or tables of patterns and then "
             "dense layers.",
             fixed, AlsoCalled{{"model", "architecture", "network_type"}}),
      option("network.inputs", C4_FIELD(NetworkShape, inputs),
             codecs::one_of(Names<Encoding, 2>{{"plain", "threats"}}),
             "The discs and the turn; `threats` adds each side's winning cells and the playable "
             "cells.",
             fixed),
      option("network.hidden", C4_FIELD(NetworkShape, hidden), layer_widths(),
             "The dense layers of a perceptron or a pattern network.", fixed,
             AlsoCalled{{"layers", "hidden_layers", "hidden_size", "num_layers", "neurons"}}),
      option("network.from", C4_FIELD(NetworkSource, from),
             codecs::or_none(codecs::text(codecs::longest_path)),
             "A player whose model every member starts from, layers and weights. The run keeps a "
             "copy.",
             fixed, AlsoCalled{{"pretrained", "init_from", "warm_start"}}),
      option("network.module", C4_FIELD(NetworkSource, module), codecs::from_python(),
             "Makes [a network of your own](python.md#a-network).", fixed, a_function),
  };
}

int add_layer(Architecture& network, Layer layer) {
  const bool is_dense = layer.kind == LayerKind::dense;
  if (network.layers.empty()) {
    layer.inputs = is_dense ? input_count(network.encoding) : plane_count(network.encoding) + 1;
  } else {
    layer.source = layer.source.value_or(std::ssize(network.layers) - 1);
    const Layer& source = network.layers[*layer.source];
    layer.inputs = is_dense ? source.output_width() : source.outputs;
  }
  network.layers.push_back(std::move(layer));
  return static_cast<int>(network.layers.size()) - 1;
}

void add_hidden_layers(Architecture& network, std::span<const int> widths) {
  for (std::size_t i = 0; i < widths.size(); ++i) {
    add_layer(network, {.name = fmt::format("hidden{}", i + 1),
                        .outputs = widths[i],
                        .activation = Activation::relu});
  }
}

Architecture build_architecture(const NetworkShape& shape, Heads heads, const ConfigParts& config) {
  Architecture network{.encoding = shape.inputs};
  networks().at(shape.kind).add_trunk(network, shape, config);
  const auto trunk =
      network.layers.empty() ? std::nullopt : std::optional(network.trunk_size() - 1);
  if (heads.policy) {
    network.policy =
        add_layer(network, {.name = "policy", .outputs = column_count, .source = trunk});
  }
  if (heads.value) {
    network.value = add_layer(
        network, {.name = "value", .outputs = 1, .activation = Activation::tanh, .source = trunk});
  }
  validate(network);
  return network;
}

}  // namespace c4
