#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "nn/tensors.hpp"

namespace c4 {

/// The noise for a network is a stretch of one fixed table of standard normal numbers. So its
/// offset, which is below this, is all that a thread, a rank or a card must be told.
inline constexpr std::uint32_t noise_offsets = 1U << 18U;

/// Long enough for so many weights from any offset. It lasts as long as the process.
std::span<const float> noise_table(std::size_t weights);

/// A member that becomes another plus or minus some noise.
struct NoisyCopy {
  int place = 0;
  std::uint32_t offset = 0;
  float sign = 1;
};

/// `sizes` has the noise's standard deviation for each tensor, in order, but for buffers.
void add_noise(Tensors& weights, std::span<const float> sizes, NoisyCopy copy);

}  // namespace c4
