#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <utility>

#include <Eigen/Core>
#include <hwy/highway.h>

/// The vector registers of the processor that the build is for.
namespace c4::eigen {

using Eigen::Index;

namespace simd = hwy::HWY_NAMESPACE;

inline constexpr simd::CappedTag<float, 16> floats;
inline constexpr int lanes = simd::MaxLanes(floats);
using Register = simd::Vec<decltype(floats)>;

inline constexpr simd::Repartition<std::int32_t, decltype(floats)> integers;
inline constexpr simd::Repartition<std::int16_t, decltype(floats)> shorts;

/// A register's worth of floats, or of the 16-bit integers of fixed_point.hpp.
template <class Number>
inline constexpr simd::Repartition<Number, decltype(floats)> all_of;
template <class Number>
inline constexpr int lanes_for = simd::MaxLanes(all_of<Number>);

inline Register load(const float* from) { return simd::LoadU(floats, from); }

/// Empty braces would leave NEON's registers as they are.
template <int Count, class Number = float>
auto zeros() {
  std::array<simd::Vec<decltype(all_of<Number>)>, Count> registers;
  registers.fill(simd::Zero(all_of<Number>));
  return registers;
}

/// A bit for each lane that is not zero.
template <class Number>
std::uint64_t nonzero_lanes(const Number* from) {
  constexpr auto tag = all_of<Number>;
  return simd::BitsFromMask(tag, simd::Not(simd::LoadU(tag, from) == simd::Zero(tag)));
}

/// Keeps a NaN.
inline Register raised_to(float floor, Register value) {
#if HWY_ARCH_X86
  return simd::Max(simd::Set(floats, floor), value);  // which gives the second if either is one
#else
  return simd::IfThenElse(simd::Set(floats, floor) > value, simd::Set(floats, floor), value);
#endif
}

/// Calls `visit` with 0 to Count - 1 as constants, so that all that follows from them folds away.
template <std::size_t Count>
[[gnu::always_inline]] inline void unrolled(auto visit) {
  [&]<int... I>(std::integer_sequence<int, I...>) {
    (visit(std::integral_constant<int, I>()), ...);
  }(std::make_integer_sequence<int, Count>());
}

/// A stretch of a column that stays in registers while terms are added to it.
template <int Height, class Number = float>
class Strip {
 public:
  Strip() = default;
  explicit Strip(const Number* from) {
    for (int y = 0; y < Height; ++y) {
      sums_[y] = simd::LoadU(tag, from + (y * lanes_for<Number>));
    }
  }

  void add(const Number* column) {
    for (int y = 0; y < Height; ++y) {
      sums_[y] += simd::LoadU(tag, column + (y * lanes_for<Number>));
    }
  }

  void add(const Number* column, Number factor) {
    for (int y = 0; y < Height; ++y) {
      const auto numbers = simd::LoadU(tag, column + (y * lanes_for<Number>));
      if constexpr (std::same_as<Number, float>) {
        sums_[y] = simd::MulAdd(numbers, simd::Set(tag, factor), sums_[y]);
      } else {
        sums_[y] += simd::MulFixedPoint15(numbers, simd::Set(tag, factor));
      }
    }
  }

  /// Calls `visit(row, floats)` for each register of floats that the sums make.
  [[gnu::always_inline]] void for_each(auto visit) const {
    for (int y = 0; y < Height; ++y) {
      if constexpr (std::same_as<Number, float>) {
        visit(y * lanes, sums_[y]);
      } else {
        visit(2 * y * lanes, simd::ConvertTo(floats, simd::PromoteLowerTo(integers, sums_[y])));
        visit(((2 * y) + 1) * lanes,
              simd::ConvertTo(floats, simd::PromoteUpperTo(integers, sums_[y])));
      }
    }
  }

  void store(float* to) const {
    for_each([to](int row, Register sum) { simd::StoreU(sum, floats, to + row); });
  }

 private:
  static constexpr auto tag = all_of<Number>;
  decltype(zeros<Height, Number>()) sums_ = zeros<Height, Number>();
};

/// So many independent sums keep the adders busy.
inline constexpr int tallest_strip = 8;

/// Calls `visit<Height>(row)` for strips of Height registers, as tall as will fit, and returns the
/// first row that is left over.
template <int Height, class Number = float, class Visit>
[[gnu::always_inline]] inline Index for_each_strip(Index rows, Visit visit, Index row = 0) {
  for (; row + (Height * lanes_for<Number>) <= rows; row += Height * lanes_for<Number>) {
    visit.template operator()<Height>(row);
  }
  if constexpr (Height > 1) {
    return for_each_strip<Height / 2, Number>(rows, visit, row);
  }
  return row;
}

}  // namespace c4::eigen
