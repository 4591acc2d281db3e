#include <map>
#include <mutex>

#include <dlfcn.h>
#include <torch/cuda.h>

#include "nn/torch/support.hpp"
#include "train/devices/devices.hpp"
#include "train/kernels/driver.hpp"
#include "train/torch/stacked_population.hpp"

namespace c4 {
namespace embedded {
std::string_view kernels();
}

namespace {

/// AMD's runtime is the one that LibTorch has loaded, whatever its file is called.
const kernels::Driver& driver() {
  static const kernels::Driver found(
      gpu_platform(), gpu_platform() == "rocm" ? RTLD_DEFAULT : dlopen("libcuda.so.1", RTLD_LAZY));
  return found;
}

std::vector<Gpu> find_gpus() {
  std::vector<Gpu> gpus(torch::cuda::device_count());
  for (int index = 0; index < std::ssize(gpus); ++index) {
    gpus[index] = driver().describe(index);
  }
  return gpus;
}

const Launcher& launcher_of(std::optional<int> gpu) {
  if (!gpu) {
    return kernels::host_launcher();
  }
  if (embedded::kernels().empty()) {
    throw std::runtime_error("this build has none, because it found no clang++-22");
  }
  static std::mutex mutex;
  static std::map<int, std::unique_ptr<Launcher>> loaded;
  const std::scoped_lock lock(mutex);
  if (!loaded.contains(*gpu)) {
    loaded.emplace(*gpu, driver().load(*gpu, embedded::kernels()));
  }
  return *loaded.at(*gpu);
}

}  // namespace
}  // namespace c4

const c4::TorchModule* c4lab_torch_module() {
  // These are for the program. Python sets them for each call, and puts back the user's after it.
  // Products in float32 could otherwise round to three digits on recent cards.
  at::globalContext().setAllowTF32CuDNN(false);
  at::globalContext().setAllowTF32CuBLAS(false);
  // A gradient is a long sum, whose parts must not be added in bfloat16.
  at::globalContext().setAllowBF16ReductionCuBLAS(false);
  static const c4::TorchModule module{c4::find_gpus, c4::make_torch_network, c4::launcher_of,
                                      c4::make_stacked_population, c4::count_launches};
  return &module;
}
