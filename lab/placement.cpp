#include "lab/placement.hpp"

namespace c4 {
namespace {

std::optional<std::string> objection_to_a_gpu(const Config& config) {
  if (config.backend == BackendKind::eigen) {
    return "backend is eigen";
  }
  if (config.learner.update == UpdateAfter::game &&
      config.network.kind == NetworkKind::perceptron) {
    return "a perceptron that updates after each game cannot keep a GPU busy";
  }
  if (config.network.kind != NetworkKind::residual && config.backend == BackendKind::automatic &&
      (!can_be_stacked(config.architecture(), config.learner.kind) || config.shares_series())) {
    return "this network is too small to repay a trip to a GPU for each move";
  }
  return std::nullopt;
}

}  // namespace

Placement place(const Config& config, const Hardware& hardware) {
  const auto [device, reason] = choose_device(config.device, hardware, objection_to_a_gpu(config));
  const BackendKind backend =
      choose_backend(config.backend, config.architecture(), device, config.learner.kind);
  const bool must_keep_games = backend == BackendKind::stacked && config.shares_series();
  return {.device = device,
          .backend = must_keep_games ? BackendKind::torch : backend,
          .reason = reason};
}

int useful_threads(const Config& config) {
  const auto [device, backend, reason] = place(config);
  const int series = backend == BackendKind::stacked ? 1 : config.members() / 2;
  return series > 1 ? series : lots_in_a_series(backend, config.population(device));
}

int lanes_for(const Plan& plan, int threads) {
  const std::optional<int> gpu = place(plan.arms.front().config).device.gpu;
  return gpu && gpu == place(plan.arms.back().config).device.gpu
             ? 1
             : std::min(threads, static_cast<int>(plan.arms.size()));
}

int fair_threads(const Plan& plan, int share) {
  if (plan.kind == RunKind::experiment && plan.base.budget.time) {
    for (const auto& [name, config] : plan.arms) {
      share = place(config).device.gpu ? share : std::min(share, useful_threads(config));
    }
  }
  return share;
}

bool uses_libtorch(const Plan& plan) {
  return std::ranges::any_of(plan.arms, [](const ArmPlan& arm) {
    return place(arm.config).backend != BackendKind::eigen;
  });
}

}  // namespace c4
