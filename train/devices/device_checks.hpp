#pragma once

#include <functional>
#include <optional>
#include <string>

#include "nn/device.hpp"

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

}  // namespace c4
