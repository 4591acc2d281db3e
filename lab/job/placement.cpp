#include "lab/job/placement.hpp"

#include <fmt/format.h>

#include "lab/config/plan.hpp"

namespace c4 {

Placement place(const Config& config, const Hardware& hardware) {
  auto [device, reason] = choose_device(config.device, hardware, objection_to_a_gpu(config));
  device.precision = config.precision;
  if (config.precision == Precision::automatic) {
    device.precision = device.gpu && hardware.gpus()[*device.gpu].has_bfloat16 ? Precision::bfloat16
                                                                               : Precision::float32;
  }
  Placement placement{.device = device,
                      .backend = choose_backend(config.backend, config.architecture(), device,
                                                config.learner().kind, config),
                      .reason = reason};
  // Rounding the weights after each game would cost more than it saves.
  if (config.precision == Precision::automatic && placement.backend == BackendKind::eigen &&
      config.learner().update != UpdateAfter::game) {
    placement.device.precision = Precision::int16;
  }
  if (placement.backend == BackendKind::stacked && device.gpu) {
    if (const std::optional<std::string> fault = hardware.kernel_fault(device)) {
      placement.backend = BackendKind::torch;
      placement.warning = fmt::format(
          "c4lab's kernels cannot be used on {}: {}. The slower back end torch takes their place.",
          hardware.name_of(device), *fault);
    }
  }
  return placement;
}

int useful_threads(const Config& config) {
  const auto [device, backend, reason, warning] = place(config);
  const int series = backend == BackendKind::stacked ? 1 : config.workload().series;
  return series > 1 ? series : batches_in_a_series(backend, config.population(device), max_threads);
}

int seeds_in_a_batch(const Plan& study, const Hardware& hardware) {
  std::int64_t most = std::min(16, study.base.seeds);
  for (const auto& [name, config] : study.arms) {
    const Placement placement = place(config, hardware);
    if (!placement.device.gpu || placement.backend != BackendKind::stacked) {
      return 1;
    }
    // A step of play is not taken in parts, so it must need no more memory than a lesson's part.
    const std::int64_t floats =
        config.positions_at_once() * config.architecture().stacked_floats_per_position();
    most = std::min(most, PopulationSettings().lesson_floats / floats);
  }
  return std::max(1, static_cast<int>(most));
}

bool uses_libtorch(const Plan& plan) {
  return std::ranges::any_of(plan.arms, [](const ArmPlan& arm) {
    return place(arm.config).backend != BackendKind::eigen;
  });
}

}  // namespace c4
