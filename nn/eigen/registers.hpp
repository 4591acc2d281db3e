#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include <Eigen/Core>

/// The vector registers of the processor that the build is for.
namespace c4::eigen {

using Eigen::Index;

#ifdef __AVX512F__
inline constexpr int lanes = 16;
#elif defined(__AVX__)
inline constexpr int lanes = 8;
#else
inline constexpr int lanes = 4;
#endif

using Register [[gnu::vector_size(lanes * sizeof(float))]] = float;

inline Register load(const float* from) {
  Register value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

inline float sum_of_lanes(Register value) {
  Eigen::Array<float, lanes, 1> numbers;
  std::memcpy(numbers.data(), &value, sizeof value);
  return numbers.sum();
}

/// A bit for each lane that is not zero.
inline std::uint64_t nonzero_lanes(Register value) {
#ifdef __AVX512F__
  return _mm512_cmp_ps_mask(value, Register{}, _CMP_NEQ_UQ);
#elif defined(__AVX__)
  return _mm256_movemask_ps(_mm256_cmp_ps(value, Register{}, _CMP_NEQ_UQ));
#else
  return _mm_movemask_ps(_mm_cmpneq_ps(value, Register{}));
#endif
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
      sums_[y] += load(column + (y * lanes)) * factor;
    }
  }

  /// Raises what is below the floor, and keeps a NaN.
  void raise_to(float floor) {
    for (Register& sum : sums_) {
      sum = Register{} + floor > sum ? Register{} + floor : sum;
    }
  }

  void store(float* to) const {
    for (int y = 0; y < Height; ++y) {
      const Register sum = sums_[y];
      std::memcpy(to + (y * lanes), &sum, sizeof sum);
    }
  }

 private:
  std::array<Register, Height> sums_{};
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
