#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "nn/eigen/program.hpp"
#include "nn/model_file.hpp"
#include "nn/networks/networks.hpp"
#include "nn/trainable.hpp"

/// Networks that a config names, in place of describing them.
namespace c4 {

/// A user's torch.nn.Module.
struct UserNetwork {
  Architecture architecture;
  std::function<Tensors(Rng)> first_weights;
  /// The module itself, on the user's PyTorch.
  std::function<std::unique_ptr<TrainableNetwork>(const Tensors&, Device)> make;
  /// What the Eigen back end runs in place of a graph's module, or else why it cannot.
  std::optional<eigen::Program> program;
  std::string objection;
};

struct NetworkSource {
  std::optional<std::string> module;
  std::optional<std::string> from;
  std::shared_ptr<const Model> start;  ///< no key: the model that `from` names, once it is read
};

/// Null unless the config names one, and the call has brought it.
std::shared_ptr<const UserNetwork> users_network(const ConfigParts& config);

/// The module's, the starting model's, or else that of the kind. A stored run can be read without
/// the first two, and the kind then stands in. Throws InputError if the parts do not fit together.
Architecture architecture_of(const ConfigParts& config, Heads wanted);

/// The weights that a new member starts with.
Tensors first_weights(const Architecture& architecture, const ConfigParts& config, Rng rng);

}  // namespace c4
