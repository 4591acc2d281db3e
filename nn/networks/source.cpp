#include "nn/networks/source.hpp"

#include "base/input_error.hpp"
#include "base/user_code.hpp"

namespace c4 {
namespace {

std::string outputs_in_words(Heads heads) {
  const std::string scores = fmt::format("scores of shape (N, {})", column_count);
  const std::string value = "a value of shape (N,)";
  if (heads.policy && heads.value) {
    return scores + " and " + value;
  }
  return heads.policy ? scores : value;
}

void require_heads(std::string_view network, Heads found, Heads wanted) {
  if (found != wanted) {
    throw InputError("{} gives {}, but this learner needs {}; choose another learner.kind", network,
                     outputs_in_words(found), outputs_in_words(wanted));
  }
}

}  // namespace

std::shared_ptr<const UserNetwork> users_network(const ConfigParts& config) {
  return config.of<UserCode>().find<UserNetwork>(config.of<NetworkSource>().module);
}

Architecture architecture_of(const ConfigParts& config, Heads wanted) {
  const auto& [module, from, start] = config.of<NetworkSource>();
  if (const auto user = users_network(config)) {
    // A head that the learner does not train is left out, or the model would play by it.
    Architecture own = user->architecture;
    if (own.graph && own.heads() == Heads{.policy = true, .value = true}) {
      own.graph->heads = wanted;
    }
    require_heads("the network", own.heads(), wanted);
    if (start && !has_shapes_of(start->weights, user->architecture)) {
      throw InputError("the tensors of {} are not those of the network {}", quote(*from),
                       bare_name(*module));
    }
    return own;
  }
  if (!start || module) {
    return build_architecture(config.of<NetworkShape>(), wanted, config);
  }
  if (start->architecture.graph) {
    throw InputError(
        "{} is a graph, which can play but not learn. Start from a c4lab model, and if a network "
        "of "
        "your own made that, pass it too, from Python",
        quote(*from));
  }
  require_heads(quote(*from), start->architecture.heads(), wanted);
  return start->architecture;
}

Tensors first_weights(const Architecture& architecture, const ConfigParts& config, Rng rng) {
  const auto& source = config.of<NetworkSource>();
  if (source.start) {
    return source.start->weights;
  }
  const auto user = users_network(config);
  return user ? user->first_weights(rng) : initial_weights(architecture, rng);
}

}  // namespace c4
