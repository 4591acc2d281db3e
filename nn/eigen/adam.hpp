#pragma once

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
    constexpr int block = 32;  // stays in registers
    Eigen::Index start = 0;
    for (; start + block <= slice.size; start += block) {
      apply_to<block>(slice, start);
    }
    for (; start < slice.size; ++start) {
      apply_to<1>(slice, start);
    }
  }

 private:
  template <int Size>
  void apply_to(const Slice& slice, Eigen::Index start) const {
    using Part = Eigen::Array<float, Size, 1>;
    const Part gradient = Part::Map(slice.gradient + start);
    const Part first = (beta1_ * Part::Map(slice.first + start)) + (gain1_ * gradient);
    const Part second = (beta2_ * Part::Map(slice.second + start)) + (gain2_ * gradient.square());
    Part::Map(slice.weight + start) -=
        (step_size_ * slice.boost) * first / ((second.sqrt() * root_scale_) + epsilon_);
    Part::Map(slice.first + start) = first;
    Part::Map(slice.second + start) = second;
  }

  float beta1_, beta2_, gain1_, gain2_, epsilon_, step_size_, root_scale_;
};

}  // namespace c4::eigen
