#include "train/devices/devices.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <mutex>

#include <dlfcn.h>

#include "base/files.hpp"
#include "base/input_error.hpp"
#include "base/installation.hpp"
#include "base/ranks.hpp"
#include "base/text.hpp"
#include "train/devices/backends.hpp"
#include "train/devices/probe.hpp"

namespace c4 {
namespace {

std::string first_word(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

std::string remedy(const Hardware& hardware, std::string_view platform) {
  if (hardware.platform == platform) {
    return "LibTorch finds no card; check the driver, and any *_VISIBLE_DEVICES variable";
  }
  const std::string made_for = hardware.platform.empty() ? "the CPU only" : hardware.platform;
  if (hardware.is_from_pip) {
    return fmt::format("your PyTorch is for {}; run `pip uninstall torch`, and then {}", made_for,
                       platform == "cuda" ? "`pip install torch`"
                                          : "the command for ROCm from pytorch.org/get-started");
  }
  return fmt::format(
      "this build's LibTorch is for {}; run scripts/c4lab with C4LAB_TORCH={} "
      "(see docs/gpu.md)",
      made_for, platform == "cuda" ? "cuda" : "PATH, the folder of a PyTorch for ROCm");
}

std::optional<std::string> remembered_kernel_fault(Device device) {
  static std::mutex mutex;
  static std::map<Device, std::optional<std::string>> faults;
  const std::scoped_lock lock(mutex);
  if (!faults.contains(device)) {
    faults[device] = probe_for_kernel_fault(device);
  }
  return faults[device];
}

Hardware look_at_machine() {
  Hardware hardware{.platform = gpu_platform(),
                    .rank_on_machine = this_launch().rank_on_machine,
                    .is_from_pip = installation().pytorchs_platform.has_value(),
                    .kernel_fault = remembered_kernel_fault};
  // pip's usual PyTorch is for CUDA, also on a machine with no card, where it need not be loaded.
  if (hardware.platform == "rocm" ||
      (hardware.platform == "cuda" && dlopen("libcuda.so.1", RTLD_LAZY) != nullptr)) {
    hardware.gpus = [] {
      static const std::vector<Gpu> found = torch_module().find_gpus();
      return found;
    };
  }
  const fs::path pci = "/sys/bus/pci/devices";
  std::error_code hidden;
  // A container may show the driver and no bus.
  hardware.has_nvidia_card = has_pci_card(pci, "0x10de") || fs::exists("/dev/nvidiactl", hidden);
  hardware.has_amd_card = has_pci_card(pci, "0x1002");
  return hardware;
}

}  // namespace

std::string gpu_platform() { return installation().pytorchs_platform.value_or(C4LAB_GPU_PLATFORM); }

bool has_pci_card(const fs::path& pci_devices, std::string_view vendor) {
  std::error_code no_bus;
  return std::ranges::any_of(fs::directory_iterator(pci_devices, no_bus),
                             [&](const fs::path& slot) {
                               const std::string kind = first_word(slot / "class");
                               return first_word(slot / "vendor") == vendor &&
                                      (kind.starts_with("0x03") || kind.starts_with("0x12"));
                             });
}

const Hardware& this_machine() {
  static const Hardware hardware = look_at_machine();
  return hardware;
}

std::optional<int> Hardware::own_gpu() const {
  const std::vector<Gpu> all = gpus();
  std::vector<int> cards;
  for (int index = 0; index < std::ssize(all); ++index) {
    if (!all[index].is_integrated) {
      cards.push_back(index);
    }
  }
  return cards.empty() ? std::nullopt : std::optional(cards[rank_on_machine % cards.size()]);
}

std::string Hardware::name_of(Device device) const {
  return device.gpu ? fmt::format("{}:{}", platform, *device.gpu) : "cpu";
}

std::optional<std::string> Hardware::unused_card_warning() const {
  if ((!has_nvidia_card && !has_amd_card) || !gpus().empty()) {
    return std::nullopt;
  }
  return fmt::format("this machine has an {} card, but {}.", has_nvidia_card ? "NVIDIA" : "AMD",
                     remedy(*this, has_nvidia_card ? "cuda" : "rocm"));
}

DeviceChoice choose_device(const std::string& wanted, const Hardware& hardware,
                           const std::optional<std::string>& objection) {
  if (wanted == "cpu") {
    return {};
  }
  if (wanted == "auto") {
    if (hardware.platform.empty()) {
      return {.reason = hardware.is_from_pip ? "your PyTorch has no GPU support"
                                             : "this build has no GPU support"};
    }
    if (objection) {
      return {.reason = *objection};
    }
    if (hardware.gpus().empty()) {
      return {.reason = "LibTorch finds no GPU"};
    }
    if (!hardware.own_gpu()) {
      return {.reason = "the only GPU is part of the processor"};
    }
    return {.device = {.gpu = hardware.own_gpu()}, .reason = "LibTorch finds a GPU"};
  }
  const std::size_t colon = wanted.find(':');
  const std::string platform = wanted.substr(0, colon);
  const int index = colon == std::string::npos ? hardware.own_gpu().value_or(0)
                                               : std::stoi(wanted.substr(colon + 1));
  // PyTorch's users call an AMD card `cuda` too.
  const bool fits =
      platform == hardware.platform || (platform == "cuda" && hardware.platform == "rocm");
  if (!fits || hardware.gpus().empty()) {
    throw InputError("there is no {} device: {}", platform,
                     remedy(hardware, fits ? hardware.platform : platform));
  }
  if (colon == std::string::npos && !hardware.own_gpu()) {
    throw InputError(
        "the only GPU is part of the processor; to train on it all the same, name it as {}:0",
        platform);
  }
  if (index >= std::ssize(hardware.gpus())) {
    throw InputError("there is no {}: LibTorch finds {}, numbered from 0", wanted,
                     counted(hardware.gpus().size(), "card"));
  }
  return {.device = {.gpu = index}};
}

}  // namespace c4
