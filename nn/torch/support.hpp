#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <torch/types.h>

#include "nn/flush_denormals.hpp"
#include "nn/trainable.hpp"

/// What all LibTorch code shares, and its back end.
namespace c4 {

/// ROCm builds call their cards CUDA devices too.
inline torch::Device torch_device(Device device) {
  return device.gpu ? torch::Device(torch::kCUDA, static_cast<torch::DeviceIndex>(*device.gpu))
                    : torch::Device(torch::kCPU);
}

inline torch::ScalarType product_type(Device device) {
  return device.precision == Precision::bfloat16 ? torch::kBFloat16 : torch::kFloat;
}

/// Runs LibTorch's part of a job. If memory runs out, the error says to lower `keys`.
template <class Work>
auto with_torch(const char* keys, Work work) {
  // On the calling thread alone, the CPU's sums have one order and its clock sees all the work.
  [[maybe_unused]] thread_local const bool is_single_threaded = (at::set_num_threads(1), true);
  const FlushDenormals flush;
  try {
    return work();
  } catch (const c10::Error& error) {
    const auto says = [&](const char* words) {
      return error.msg().find(words) != std::string::npos;
    };
    if (!says("out of memory") && !says("can't allocate memory") && !says("ALLOC_FAILED")) {
      throw std::runtime_error(std::string("LibTorch failed: ") + error.what_without_backtrace());
    }
    throw std::runtime_error(std::string("the device ran out of memory; lower ") + keys);
  }
}

/// Every tensor names its type, since Python's user may have changed LibTorch's default.
inline torch::Tensor to_torch(torch::ArrayRef<float> values, torch::Device device) {
  return torch::tensor(values, torch::kFloat).to(device);
}

inline torch::Tensor to_torch(const Tensor& tensor, torch::Device device) {
  return to_torch(tensor.values, device).reshape(tensor.shape);
}

inline Tensor from_torch(const torch::Tensor& tensor) {
  const torch::Tensor flat = tensor.detach().cpu().contiguous();
  const float* values = flat.data_ptr<float>();
  return {.shape = flat.sizes().vec(), .values = {values, values + flat.numel()}};
}

/// The reference back end: any network, differentiated by LibTorch and updated by its Adam.
std::unique_ptr<TrainableNetwork> make_torch_network(const Architecture& architecture,
                                                     const Tensors& weights, Device device);

}  // namespace c4
