// A machine with an integrated GPU and a card, behind NVIDIA's or AMD's own declarations. The
// card's memory is the host's, and its kernels are the host's loops. It refuses what a real driver
// would.

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "train/kernels/launch.hpp"

namespace {

using c4::kernels::entry_names;

constexpr int card = 1;
bool has_begun = false;
thread_local int current_gpu = 0;

void write_name(char* name, int size, int gpu) {
  std::string_view(gpu == card ? "A stand-in card" : "A stand-in processor").copy(name, size);
}

bool is_an_image(const void* image, std::string_view start) {
  return current_gpu == card &&
         std::string_view(static_cast<const char*>(image)).find(start) != std::string_view::npos;
}

template <class Function>
bool find(Function* function, std::string_view name) {
  const auto* found = std::ranges::find(entry_names, name);
  *function = reinterpret_cast<Function>(const_cast<const char**>(found));
  return found != entry_names.end();
}

bool start(const void* function, std::array<unsigned, 3> grid, std::array<unsigned, 3> block,
           void** parameters) {
  const auto* entry = static_cast<const char* const*>(function);
  std::int64_t threads = *static_cast<std::int64_t*>(parameters[1]);
  if (current_gpu != card || grid[0] == 0 ||
      block != std::array{c4::kernels::threads_in_a_block, 1U, 1U} || grid[1] * grid[2] != 1) {
    return false;
  }
  threads = std::min<std::int64_t>(threads, grid[0] * block[0]);
  c4::kernels::host_launcher().launch(entry - entry_names.data(), parameters[0], threads);
  return true;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-named-parameter)
#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>

namespace {
hipError_t status(bool is_fine) { return is_fine && has_begun ? hipSuccess : hipErrorInvalidValue; }
}  // namespace

const char* hipGetErrorString(hipError_t) { return "invalid argument"; }
hipError_t hipInit(unsigned flags) { return status(has_begun = flags == 0); }
hipError_t hipDeviceGet(hipDevice_t* device, int gpu) { return status((*device = gpu) <= card); }
hipError_t hipDeviceGetName(char* name, int size, hipDevice_t device) {
  write_name(name, size, device);
  return status(true);
}
hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int gpu) {
  *value = gpu == card ? 0 : 1;
  return status(attribute == hipDeviceAttributeIntegrated);
}
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int gpu) {
  *properties = {};
  const char* asked = std::getenv("STAND_IN_CHIP");
  const std::string_view of_card = asked != nullptr ? asked : "gfx1201";
  (gpu == card ? of_card : "gfx1036").copy(properties->gcnArchName, 100);
  return status(true);
}
hipError_t hipSetDevice(int gpu) { return status((current_gpu = gpu) <= card); }
hipError_t hipModuleLoadData(hipModule_t*, const void* image) {
  return status(is_an_image(image, "__CLANG_OFFLOAD_BUNDLE__"));
}
hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t, const char* name) {
  return status(find(function, name));
}
hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned x, unsigned y, unsigned z,
                                 unsigned shared_bytes, hipStream_t stream, void** parameters,
                                 void** extra) {
  return status(shared_bytes == 0 && stream == nullptr && extra == nullptr &&
                start(function, {grid_x, grid_y, grid_z}, {x, y, z}, parameters));
}

#else
#include <cuda.h>

namespace {
CUresult status(bool is_fine) {
  return is_fine && has_begun ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
std::array contexts{0, card};
}  // namespace

CUresult cuGetErrorString(CUresult, const char** words) {
  *words = "invalid argument";
  return CUDA_SUCCESS;
}
CUresult cuInit(unsigned flags) { return status(has_begun = flags == 0); }
CUresult cuDeviceGet(CUdevice* device, int gpu) { return status((*device = gpu) <= card); }
CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  write_name(name, size, device);
  return status(true);
}
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  const bool is_generation = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
  *value = is_generation ? 7 + device : 1 - device;
  return status(is_generation || attribute == CU_DEVICE_ATTRIBUTE_INTEGRATED);
}
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  *context = reinterpret_cast<CUcontext>(&contexts.at(device));
  return status(true);
}
CUresult cuCtxSetCurrent(CUcontext context) {
  current_gpu = *reinterpret_cast<int*>(context);
  return status(true);
}
CUresult cuModuleLoadData(CUmodule*, const void* image) {
  return status(is_an_image(image, ".target sm_"));
}
CUresult cuModuleGetFunction(CUfunction* function, CUmodule, const char* name) {
  return status(find(function, name));
}
CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned x, unsigned y, unsigned z, unsigned shared_bytes, CUstream stream,
                        void** parameters, void** extra) {
  return status(shared_bytes == 0 && stream == nullptr && extra == nullptr &&
                start(function, {grid_x, grid_y, grid_z}, {x, y, z}, parameters));
}
#endif
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-named-parameter)
