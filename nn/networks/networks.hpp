#pragma once

#include <vector>

#include "base/keys/registry.hpp"
#include "nn/architecture.hpp"

namespace c4 {

struct PatternShape {
  int groups = usual_group_count();
  int cells = 6;
  int width = 16;
};

/// A network as a config describes it.
struct NetworkShape {
  std::string_view kind = "perceptron";
  Encoding inputs = Encoding::plain;
  std::vector<int> hidden{128, 128};  ///< not empty
  int blocks = 2;
  int channels = 32;
  PatternShape patterns;
};

struct NetworkKind {
  std::string_view name;
  KindKeys keys;
  /// Adds the layers below the heads, which read the last of them. `config` has any settings that
  /// the kind keeps in a struct of its own.
  void (*add_trunk)(Architecture& network, const NetworkShape& shape, const ConfigParts& config);
};

const Registry<NetworkKind>& networks();
/// The keys under `network` that are not one kind's own.
std::vector<Option> network_keys();

/// Throws InputError if the network would pass the limits.
Architecture build_architecture(const NetworkShape& shape, Heads heads = {},
                                const ConfigParts& config = {});

/// Appends a layer and returns its index. With no `source`, it reads the one before, or the board.
int add_layer(Architecture& network, Layer layer);
void add_hidden_layers(Architecture& network, std::span<const int> widths);

}  // namespace c4
