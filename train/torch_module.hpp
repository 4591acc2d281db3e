#pragma once

#include <memory>
#include <string>
#include <vector>

#include "train/stacked.hpp"

namespace c4 {

/// All that the rest of the program can ask of LibTorch.
struct TorchModule {
  std::vector<std::string> (*gpu_names)();
  Backend make_network;
  std::unique_ptr<StackedPopulation> (*make_stacked)(const PopulationSettings&, Workers&);
};

}  // namespace c4

extern "C" const c4::TorchModule* c4lab_torch_module();
