#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "train/devices/launcher.hpp"
#include "train/populations/shared_rounds.hpp"

namespace c4 {

struct LaunchCount {
  int launches = 0;  ///< kernels, products and copies
  int waits = 0;     ///< of the host for the device
};

/// All that the rest of the program can ask of LibTorch.
struct TorchModule {
  std::vector<Gpu> (*find_gpus)();
  Backend make_network;

  /// Loads the kernels onto a card the first time, and throws if it cannot.
  const Launcher& (*launcher_of)(std::optional<int> gpu);

  /// Members that play, learn and breed without leaving their device. They start as zeros. A round
  /// is either all self-play or has none. With no SharedRounds, they play theirs alone.
  std::unique_ptr<Population> (*make_stacked)(const PopulationSettings&, Workers&, const Launcher&,
                                              SharedRounds*);

  /// What a card would be asked for by this work, which is on the CPU device.
  LaunchCount (*count_launches)(const std::function<void()>& work);
};

}  // namespace c4

extern "C" const c4::TorchModule* c4lab_torch_module();
