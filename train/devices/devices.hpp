#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "nn/device.hpp"
#include "train/devices/launcher.hpp"

namespace c4 {

/// `cuda`, `rocm`, or empty for a CPU-only LibTorch.
std::string gpu_platform();

/// The GPUs as this build sees them.
struct Hardware {
  std::string platform;
  /// The cards that LibTorch finds. Asking loads it, and in a wheel may first build a module.
  std::function<std::vector<Gpu>()> gpus = [] { return std::vector<Gpu>(); };
  bool has_nvidia_card = false;  ///< usable or not
  bool has_amd_card = false;
  int rank_on_machine = 0;
  bool is_from_pip = false;  ///< and so uses whichever PyTorch is beside it

  /// Why the kernels cannot be trusted on a GPU, if they cannot.
  std::function<std::optional<std::string>(Device)> kernel_fault = [](Device /*gpu*/) {
    return std::nullopt;
  };

  /// The one for this rank, unless the config names another. It is never an integrated one, on
  /// which AMD's libraries can abort.
  [[nodiscard]] std::optional<int> own_gpu() const;

  /// `cpu`, `cuda:0`, `rocm:1`.
  [[nodiscard]] std::string name_of(Device device) const;

  /// If the machine has a card and this build can use none, what to do about it.
  [[nodiscard]] std::optional<std::string> unused_card_warning() const;
};

const Hardware& this_machine();

/// Whether a graphics or compute card of this PCI vendor (`0x10de`) is among the devices.
bool has_pci_card(const std::filesystem::path& pci_devices, std::string_view vendor);

struct DeviceChoice {
  Device device;
  std::string reason;  ///< empty unless the choice was left to us
};

/// Settles `auto`, `cpu`, `cuda`, `cuda:N`, `rocm` or `rocm:N`. `auto` takes a GPU unless
/// there is an `objection`. Throws InputError, saying how to get one, if a GPU is named and
/// missing.
DeviceChoice choose_device(const std::string& wanted, const Hardware& hardware,
                           const std::optional<std::string>& objection = std::nullopt);

}  // namespace c4
