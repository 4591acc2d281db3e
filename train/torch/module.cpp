#include <array>

#include <dlfcn.h>
#include <torch/cuda.h>

#include "nn/torch/network.hpp"
#include "nn/torch/support.hpp"
#include "train/torch/stacked_population.hpp"
#include "train/torch_module.hpp"

namespace c4 {
namespace {

/// LibTorch tells a card's name only through its vendor's headers, so ask the driver that it
/// loaded.
std::string gpu_name(int index) {
  using GetName = int (*)(char* name, int size, int device);
  void* function = dlsym(RTLD_DEFAULT, "hipDeviceGetName");
  if (void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
      function == nullptr && driver != nullptr) {
    function = dlsym(driver, "cuDeviceGetName");
  }
  std::array<char, 256> name{};
  return function != nullptr &&
                 reinterpret_cast<GetName>(function)(name.data(), name.size() - 1, index) == 0
             ? name.data()
             : "a GPU";
}

std::vector<std::string> gpu_names() {
  std::vector<std::string> names(torch::cuda::device_count());
  for (std::size_t index = 0; index < names.size(); ++index) {
    names[index] = gpu_name(static_cast<int>(index));
  }
  return names;
}

}  // namespace
}  // namespace c4

const c4::TorchModule* c4lab_torch_module() {
  // Convolutions would otherwise round to three digits on recent cards.
  at::globalContext().setAllowTF32CuDNN(false);
  static const c4::TorchModule module{c4::gpu_names, c4::make_torch_network,
                                      c4::make_stacked_population};
  return &module;
}
