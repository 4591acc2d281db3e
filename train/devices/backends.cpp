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

/// On the back end, which is not the stacked one.
std::unique_ptr<TrainableNetwork> make_network(BackendKind kind, const PopulationSettings& settings,
                                               const Tensors& weights) {
  const auto user = users_network(settings.config);
  if (user && kind == BackendKind::torch) {
    return user->make(weights, settings.device);
  }
  if (!user || !user->program) {
    return open_backend(kind)(settings.architecture, weights, settings.device);
  }
  eigen::Program program = *user->program;
  const Heads heads = settings.architecture.heads();
  for (eigen::Route* route : {&program.playing, &program.learning}) {
    route->policy = heads.policy ? route->policy : std::nullopt;
    route->value = heads.value ? route->value : std::nullopt;
  }
  return make_eigen_network(std::move(program), weights, settings.device.precision);
}

}  // namespace

std::optional<std::string> objection_of_eigen(const Architecture& architecture,
                                              const ConfigParts& config) {
  const auto user = users_network(config);
  if (!architecture.graph || (user && user->program)) {
    return std::nullopt;
  }
  return fmt::format("eigen cannot train this network, because {}",
                     user ? user->objection : "it is a graph");
}

bool is_light(const Architecture& architecture, const ConfigParts& config) {
  if (!architecture.graph) {
    return !architecture.has_convolutions();
  }
  constexpr int widest = 1024;
  return !objection_of_eigen(architecture, config) &&
         std::ranges::max(users_network(config)->program.value().playing.steps, {},
                          &eigen::Step::width)
                 .width <= widest;
}

bool has_kernels(std::string_view learner, const Architecture& architecture,
                 const ConfigParts& config) {
  return learners().at(learner).has_kernels && can_be_stacked(architecture) &&
         !has_own_reward(learner, config);
}

BackendKind choose_backend(BackendKind wanted, const Architecture& architecture, Device device,
                           std::string_view learner, const ConfigParts& config) {
  const bool can_stack = has_kernels(learner, architecture, config);
  const std::optional<std::string> objection = objection_of_eigen(architecture, config);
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
    return !objection && !is_bfloat16 ? BackendKind::eigen : BackendKind::torch;
  }
  if (wanted == BackendKind::stacked && !can_stack) {
    throw InputError(
        "stacked trains only by the last-move rule or by td, and only chains of ReLU layers; use "
        "auto or torch for this");
  }
  if (wanted == BackendKind::eigen && is_bfloat16) {
    throw InputError("eigen computes only in float32 or int16; use auto for bfloat16");
  }
  if (wanted == BackendKind::eigen && objection) {
    throw InputError("{}; use backend and precision auto", *objection);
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
  if (kind == BackendKind::eigen && !network.heads().value) {
    // Its scores do not depend on the batch, so the games are the same however they are shared out.
    // A population's threads take whole series, and a light network is quickest in large batches.
    const bool is_whole = settings.members >= 4 || threads == 1;
    return is_whole ? 1
                    : std::min(lots_of(13), threads * (is_light(network, settings.config) ? 1 : 2));
  }
  if (!network.graph && !network.has_convolutions() && !network.value) {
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
  for (int member = 0; member < settings.members; ++member) {
    const Tensors first =
        first_weights(settings.architecture, settings.config, weights.stream(member));
    members[member] =
        make_learner(make_network(kind, settings, first), settings.learner, settings.config);
  }
  const int batches = batches_in_a_series(kind, settings, workers.threads());
  ConfigParts config = settings.config;
  config.of<LearnerSettings>() = settings.learner;
  return std::make_unique<HostPopulation>(std::move(members), settings.series_games,
                                          (settings.series_games + batches - 1) / batches, workers,
                                          settings.shared_series, std::move(config));
}

}  // namespace c4
