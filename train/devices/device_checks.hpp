#pragma once

#include <functional>
#include <optional>
#include <string>

#include "nn/device.hpp"
#include "train/devices/launcher.hpp"
#include "train/populations/population.hpp"

namespace c4 {

/// LibTorch and the kernels on a device, held to the CPU.
struct DeviceCheck {
  std::string name;
  double error = 0;  ///< infinite if anything was not a number
  double limit = 0;
  std::optional<double> speed;  ///< as a multiple of one CPU core's

  [[nodiscard]] bool passed() const { return error <= limit; }
};

using CheckReport = std::function<void(const DeviceCheck&)>;

/// Reports each check as it ends: the outputs and gradients of each kind of network, and stacked
/// rounds against separate members. Throws if the device cannot go on.
void check_device(Device device, const CheckReport& report);

/// Its Adam takes steps in proportion to the gradients, so that a wrong one shows in the weights.
PopulationSettings round_to_check(const NetworkShape& shape, std::string_view kind, int members,
                                  int games);

/// Plays the same round on both, and returns the largest gap between their members' weights. That
/// is infinite if their results differ.
double gap_after_a_round(Population& one, Population& other, const PopulationSettings& settings,
                         Rng rng);

/// Holds every kernel on this device to the host's, in tiny rounds of float32 and of its own
/// precision. Returns what is wrong, if anything is.
std::optional<std::string> find_kernel_fault(
    Device device, const std::function<const Launcher&(std::optional<int> gpu)>& launcher_of);

}  // namespace c4
