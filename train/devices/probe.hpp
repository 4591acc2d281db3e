#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "base/json.hpp"
#include "nn/device.hpp"

/// A probe checks a device in a new process. A kernel's fault spoils the card for the whole process
/// that launched it, and a library may abort or hang, so only the probe is lost.
namespace c4 {

enum class Probe : std::uint8_t {
  checks,   ///< all of check_device()
  kernels,  ///< that LibTorch reaches the device, and then the check before a run
};

/// The first word of a probe's command line: `__probe checks|kernels cpu|GPU PRECISION`.
inline constexpr std::string_view probe_request = "__probe";

/// Gives `receive` each check as it ends. Returns why the probe did not finish, if it did not.
std::optional<std::string> run_probe(Probe probe, Device device,
                                     const std::function<void(const Json&)>& receive);

/// The probe's own side, for the words after the first. Returns its exit status.
int be_a_probe(std::span<const std::string> words);

/// As find_kernel_fault(), but a fault leaves this process able to use the device.
std::optional<std::string> probe_for_kernel_fault(Device device);

}  // namespace c4
