#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

/// A run keeps the record of each of its first 256 steps, cycles and comparisons, and then of
/// 128 more for each doubling of their count.
namespace c4 {

inline constexpr std::uint64_t records_per_doubling = 128;

constexpr bool is_kept(std::uint64_t n) {
  return n % std::max<std::uint64_t>(1, std::bit_floor(n) / records_per_doubling) == 0;
}

/// About how many of the first `n` are kept.
inline double count_kept(double n) {
  constexpr double density = records_per_doubling;
  return n <= 2 * density ? n : density * (1 + std::log2(n / density));
}

}  // namespace c4
