#pragma once

#include <string>
#include <vector>

#include "nn/device.hpp"
#include "nn/tensors.hpp"

namespace c4 {

/// LibTorch on a device, held to the CPU.
struct DeviceCheck {
  std::string name;
  double error = 0;  ///< infinite if anything was not a number
  double limit = 0;
  std::optional<double> speed;  ///< as a multiple of one CPU core's

  [[nodiscard]] bool passed() const { return error <= limit; }
};

/// The largest difference between two sets of tensors of the same shapes.
double largest_gap(const Tensors& one, const Tensors& other);

/// Outputs and gradients of each kind of network, the tensor engine, and a stacked round of 40
/// members against 40 separate ones.
std::vector<DeviceCheck> check_device(Device device);

}  // namespace c4
