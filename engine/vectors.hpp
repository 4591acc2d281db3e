#pragma once

#include <algorithm>
#include <utility>

#include "engine/geometry.hpp"

/// For code that has a lane of a vector for each column.
namespace c4 {

/// `make(lane)` in each of the first lanes, and zero in the rest.
template <class Vector, int Count>
[[gnu::always_inline]] constexpr Vector by_lane(auto make) {
  return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
    return Vector{make(Lane)...};
  }(std::make_integer_sequence<int, Count>());
}

inline constexpr int columns_in_a_word = 32 / column_stride;

/// The 32 bits that hold a column and its neighbours. Few columns begin a word, so that most lanes
/// get the same one.
constexpr std::uint32_t word_of(Bitboard cells, Column column) {
  const Column first = std::min(column, column_count - 1) / columns_in_a_word * columns_in_a_word;
  return static_cast<std::uint32_t>(cells >> (first * column_stride));
}

}  // namespace c4
