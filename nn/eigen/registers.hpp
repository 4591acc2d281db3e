#pragma once

#include <array>
#include <cstdint>

#include <Eigen/Core>
#include <hwy/highway.h>

/// The vector registers of the processor that the build is for.
namespace c4::eigen {

using Eigen::Index;

namespace simd = hwy::HWY_NAMESPACE;

inline constexpr simd::CappedTag<float, 16> floats;
inline constexpr int lanes = simd::MaxLanes(floats);
using Register = simd::Vec<decltype(floats)>;

inline Register load(const float* from) { return simd::LoadU(floats, from); }

/// Empty braces would leave NEON's registers as they are.
template <int Count>
std::array<Register, Count> zeros() {
  std::array<Register, Count> registers;
  registers.fill(simd::Zero(floats));
  return registers;
}

/// In Eigen's order, which stored runs were trained with.
inline float sum_of_lanes(Register value) {
  Eigen::Array<float, lanes, 1> numbers;
  simd::StoreU(value, floats, numbers.data());
  return numbers.sum();
}

/// A bit for each lane that is not zero.
inline std::uint64_t nonzero_lanes(Register value) {
  return simd::BitsFromMask(floats, simd::Not(value == simd::Zero(floats)));
}

/// Keeps a NaN.
inline Register raised_to(float floor, Register value) {
  return simd::IfThenElse(simd::Set(floats, floor) > value, simd::Set(floats, floor), value);
}

/// A stretch of a column that stays in registers while terms are added to it.
template <int Height>
class Strip {
 public:
  Strip() = default;
  explicit Strip(const float* from) {
    for (int y = 0; y < Height; ++y) {
      sums_[y] = load(from + (y * lanes));
    }
  }

  void add(const float* column, float factor = 1) {
    for (int y = 0; y < Height; ++y) {
      sums_[y] = simd::MulAdd(load(column + (y * lanes)), simd::Set(floats, factor), sums_[y]);
    }
  }

  void raise_to(float floor) {
    for (Register& sum : sums_) {
      sum = raised_to(floor, sum);
    }
  }

  void store(float* to) const {
    for (int y = 0; y < Height; ++y) {
      simd::StoreU(sums_[y], floats, to + (y * lanes));
    }
  }

 private:
  std::array<Register, Height> sums_ = zeros<Height>();
};

/// So many independent sums keep the adders busy.
inline constexpr int tallest_strip = 8;

/// Calls `visit<Height>(row)` for strips of Height registers, as tall as will fit, and returns the
/// first row that is left over.
template <int Height, class Visit>
Index for_each_strip(Index rows, Visit visit, Index row = 0) {
  for (; row + (Height * lanes) <= rows; row += Height * lanes) {
    visit.template operator()<Height>(row);
  }
  if constexpr (Height > 1) {
    return for_each_strip<Height / 2>(rows, visit, row);
  }
  return row;
}

}  // namespace c4::eigen
