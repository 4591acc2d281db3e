#pragma once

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

  AdamStep(const AdamSettings& adam, std::int64_t step);

  void apply(const Slice& slice) const;

 private:
  float beta1_, beta2_, gain1_, gain2_, epsilon_, step_size_;
};

}  // namespace c4::eigen
