#include "nn/networks/networks.hpp"

namespace c4 {

extern NetworkKind perceptron_network() {
  return {.name = "perceptron",
          .keys = {.shared = {"network.hidden"}},
          .add_trunk = [](Architecture& network, const NetworkShape& shape, const ConfigParts&) {
            add_hidden_layers(network, shape.hidden);
          }};
}

}  // namespace c4
