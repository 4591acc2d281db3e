#include "train/devices/backends.hpp"

#include <map>
#include <mutex>

#include "base/input_error.hpp"
#include "base/modules.hpp"
#include "nn/eigen/backend.hpp"
#include "nn/networks/source.hpp"
#include "train/learners/reward.hpp"
#include "train/populations/host_population.hpp"

namespace c4 {
namespace {

/// The CPU shares no batches, so that its runs repeat exactly.
SharedRounds* shared_rounds_of(std::optional<int> gpu) {
  static std::mutex mutex;
  static std::map<int, SharedRounds> queues;
  const std::scoped_lock lock(mutex);
  return gpu ? &queues.try_emplace(*gpu).first->second : nullptr;
}

/// The stacked back end knows a chain of ReLU layers, in which a convolution may skip one.
bool can_be_stacked(const Architecture& network) {
  for (int i = 0; i < network.trunk_size(); ++i) {
    const Layer& layer = network.layers[i];
    const bool can_skip = layer.kind == LayerKind::convolution && layer.skip == i - 2;
    if (layer.activation != Activation::relu || layer.source.value_or(-1) != i - 1 ||
        (layer.skip && !can_skip)) {
      return false;
    }
  }
  return !network.is_a_users();
}

}  // namespace

bool has_kernels(std::string_view learner, const Architecture& architecture,
                 const ConfigParts& config) {
  return learners().at(learner).has_kernels && can_be_stacked(architecture) &&
         !has_own_reward(learner, config);
}

BackendKind choose_backend(BackendKind wanted, const Architecture& architecture, Device device,
                           std::string_view learner, const ConfigParts& config) {
  const bool can_stack = has_kernels(learner, architecture, config);
  const bool is_bfloat16 = device.precision == Precision::bfloat16;
  if (device.precision == Precision::int16) {
    if (device.gpu || (wanted != BackendKind::automatic && wanted != BackendKind::eigen)) {
      throw InputError(
          "only the back end eigen, on the CPU, computes in int16; use precision auto");
    }
    wanted = BackendKind::eigen;
  }
  if (wanted == BackendKind::automatic && device.gpu) {
    return can_stack ? BackendKind::stacked : BackendKind::torch;
  }
  if (wanted == BackendKind::automatic) {
    return !architecture.graph && !is_bfloat16 ? BackendKind::eigen : BackendKind::torch;
  }
  if (wanted == BackendKind::stacked && !can_stack) {
    throw InputError(
        "stacked trains only by the last-move rule or by td, and only chains of ReLU layers; use "
        "auto or torch for this");
  }
  if (wanted == BackendKind::eigen && is_bfloat16) {
    throw InputError("eigen computes only in float32 or int16; use auto for bfloat16");
  }
  if (wanted == BackendKind::eigen && architecture.graph) {
    throw InputError("eigen cannot train this network; use auto or torch");
  }
  if (wanted == BackendKind::eigen && device.gpu) {
    throw InputError("eigen runs only on the CPU; use auto for a GPU");
  }
  return wanted;
}

const TorchModule& torch_module() {
  static const TorchModule* const module =
      load_libtorch_module<decltype(c4lab_torch_module)>("torch")();
  return *module;
}

Backend open_backend(BackendKind kind) {
  if (kind == BackendKind::eigen) {
    return [](const Architecture& architecture, const Tensors& weights, Device device) {
      return make_eigen_network(architecture, weights, device.precision);
    };
  }
  return torch_module().make_network;
}

int batches_in_a_series(BackendKind kind, const PopulationSettings& settings, int threads) {
  if (kind == BackendKind::stacked || settings.device.gpu ||
      settings.learner.update == UpdateAfter::game) {
    return 1;
  }
  const Architecture& network = settings.architecture;
  const auto lots_of = [&](int games) { return (settings.series_games + games - 1) / games; };
  const bool is_light = !network.has_convolutions() && !network.graph;
  if (kind == BackendKind::eigen && !network.heads().value) {
    // Its scores do not depend on the batch, so the games are the same however they are shared out.
    // A population's threads take whole series, and a light network is quickest in large batches.
    const bool is_whole = settings.members >= 4 || threads == 1;
    return is_whole ? 1 : std::min(lots_of(13), threads * (is_light ? 1 : 2));
  }
  if (is_light && !network.value) {
    // A call to LibTorch costs more than a small network's work on a few dozen positions.
    return settings.members >= 4 ? 1 : lots_of(256);
  }
  // Each call to Python has a cost of its own, and holds up the other threads.
  return lots_of(network.graph && kind == BackendKind::torch ? 256 : 32);
}

void load_first_weights(Population& population, const Architecture& architecture, Rng weights,
                        const ConfigParts& config) {
  for (int member = 0; member < population.size(); ++member) {
    population.load(member,
                    {.weights = first_weights(architecture, config, weights.stream(member))});
  }
}

std::unique_ptr<Population> make_population(BackendKind kind, const PopulationSettings& settings,
                                            Rng weights, Workers& workers) {
  if (kind == BackendKind::stacked) {
    const std::optional<int> gpu = settings.device.gpu;
    std::unique_ptr<Population> population = torch_module().make_stacked(
        settings, workers, torch_module().launcher_of(gpu), shared_rounds_of(gpu));
    load_first_weights(*population, settings.architecture, weights, settings.config);
    return population;
  }
  std::vector<std::unique_ptr<Learner>> members(settings.members);
  const auto user = users_network(settings.config);
  for (int member = 0; member < settings.members; ++member) {
    const Tensors first =
        first_weights(settings.architecture, settings.config, weights.stream(member));
    members[member] =
        make_learner(user && kind == BackendKind::torch
                         ? user->make(first, settings.device)
                         : open_backend(kind)(settings.architecture, first, settings.device),
                     settings.learner, settings.config);
  }
  const int batches = batches_in_a_series(kind, settings, workers.threads());
  ConfigParts config = settings.config;
  config.of<LearnerSettings>() = settings.learner;
  return std::make_unique<HostPopulation>(std::move(members), settings.series_games,
                                          (settings.series_games + batches - 1) / batches, workers,
                                          settings.shared_series, std::move(config));
}

}  // namespace c4
