#pragma once

#include <limits>
#include <stdexcept>
#include <string>

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <torch/types.h>

#include "nn/flush_denormals.hpp"
#include "nn/trainable.hpp"

/// What all LibTorch code shares.
namespace c4 {

/// ROCm builds call their cards CUDA devices too.
inline torch::Device torch_device(Device device) {
  return device.gpu ? torch::Device(torch::kCUDA, static_cast<torch::DeviceIndex>(*device.gpu))
                    : torch::Device(torch::kCPU);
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

inline torch::Tensor to_torch(const Tensor& tensor, torch::Device device) {
  return torch::tensor(tensor.values).reshape(tensor.shape).to(device);
}

inline Tensor from_torch(const torch::Tensor& tensor) {
  const torch::Tensor flat = tensor.detach().cpu().contiguous();
  const float* values = flat.data_ptr<float>();
  return {.shape = flat.sizes().vec(), .values = {values, values + flat.numel()}};
}

/// A score that is finite, so that an empty set gives no NaN in the gradient.
inline constexpr float excluded = std::numeric_limits<float>::lowest() / 4;

inline torch::Tensor legal_log_softmax(const torch::Tensor& scores, const torch::Tensor& legal) {
  return scores.masked_fill(~legal, excluded).log_softmax(-1);
}

/// The loss of each position. The last dimension of `scores`, `legal` and `played` is the columns.
inline torch::Tensor position_losses(Loss kind, const torch::Tensor& scores,
                                     const torch::Tensor& legal, const torch::Tensor& played,
                                     const torch::Tensor& good) {
  const torch::Tensor log_p = legal_log_softmax(scores, legal);
  const torch::Tensor log_played = log_p.masked_fill(~played, 0).sum(-1);
  const torch::Tensor if_bad =
      kind == Loss::ascent ? log_played : -log_p.masked_fill(played, excluded).logsumexp(-1);
  return torch::where(good, -log_played, if_bad).masked_fill(legal.sum(-1) <= 1, 0);
}

}  // namespace c4
