#pragma once

#include <algorithm>
#include <cmath>

#include <Eigen/Core>

#include "nn/trainable.hpp"

namespace c4::eigen {

/// Adam's constants for one step, with the bias corrections folded in.
class AdamStep {
 public:
  /// The same stretch of four arrays.
  struct Slice {
    float* weight = nullptr;
    const float* gradient = nullptr;
    float* first = nullptr;
    float* second = nullptr;
    Eigen::Index size = 0;
    float boost = 1;  ///< of the rate
  };

  AdamStep(const AdamSettings& adam, std::int64_t step)
      : beta1_(static_cast<float>(adam.beta1)),
        beta2_(static_cast<float>(adam.beta2)),
        gain1_(static_cast<float>(1 - adam.beta1)),
        gain2_(static_cast<float>(1 - adam.beta2)),
        epsilon_(static_cast<float>(adam.epsilon)),
        step_size_(static_cast<float>(adam.rate / (1 - std::pow(adam.beta1, step)))),
        root_scale_(static_cast<float>(1 / std::sqrt(1 - std::pow(adam.beta2, step)))) {}

  void apply(const Slice& slice) const {
    constexpr Eigen::Index block = 256;  // so that the three passes find it in the nearest cache
    for (Eigen::Index start = 0; start < slice.size; start += block) {
      const Eigen::Index size = std::min(block, slice.size - start);
      const auto gradient = Eigen::ArrayXf::Map(slice.gradient + start, size);
      auto first = Eigen::ArrayXf::Map(slice.first + start, size);
      auto second = Eigen::ArrayXf::Map(slice.second + start, size);
      first = (beta1_ * first) + (gain1_ * gradient);
      second = (beta2_ * second) + (gain2_ * gradient.square());
      Eigen::ArrayXf::Map(slice.weight + start, size) -=
          (step_size_ * slice.boost) * first / ((second.sqrt() * root_scale_) + epsilon_);
    }
  }

 private:
  float beta1_, beta2_, gain1_, gain2_, epsilon_, step_size_, root_scale_;
};

}  // namespace c4::eigen
