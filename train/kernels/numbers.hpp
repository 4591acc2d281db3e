#pragma once

#include <bit>
#include <cstdint>

#include "engine/softmax.hpp"

namespace c4::kernels {

/// Dense layers are padded with zeros to multiples of this, which a card's matrix units need.
inline constexpr int lane_count = 8;
using Eight = EightLanes;
using EightWords [[gnu::vector_size(sizeof(Eight))]] = std::uint32_t;

/// A tensor's memory, which holds float32 or bfloat16. The latter is the upper half of the former.
struct Numbers {
  void* data = nullptr;
  bool is_bfloat16 = false;

  [[nodiscard]] float get(std::int64_t index) const {
    return is_bfloat16 ? std::bit_cast<float>(std::uint32_t{as<std::uint16_t>()[index]} << 16U)
                       : as<float>()[index];
  }
  void set(std::int64_t index, float value) const {
    if (is_bfloat16) {
      as<std::uint16_t>()[index] = upper_halves(Eight{value})[0];
    } else {
      as<float>()[index] = value;
    }
  }

  /// The numbers from 8 * group on.
  [[nodiscard]] Eight get_eight(std::int64_t group) const {
    return is_bfloat16 ? std::bit_cast<Eight>(
                             __builtin_convertvector(as<Halves>()[group], EightWords) << 16U)
                       : as<Eight>()[group];
  }
  void set_eight(std::int64_t group, Eight values) const {
    if (is_bfloat16) {
      as<Halves>()[group] = upper_halves(values);
    } else {
      as<Eight>()[group] = values;
    }
  }

  /// A policy head's sums or errors, which are padded to one group or to two.
  [[nodiscard]] ColumnScores get_scores(std::int64_t place) const {
    const std::array groups{get_eight(place * groups_of_scores),
                            get_eight(((place + 1) * groups_of_scores) - 1)};
    return by_lane<ColumnScores, column_count>(
        [&](Column c) { return groups[c / lane_count][c % lane_count]; });
  }
  void set_scores(std::int64_t place, const ColumnLanes& scores) const {
    for (int group = 0; group < groups_of_scores; ++group) {
      set_eight((place * groups_of_scores) + group, by_lane<Eight, lane_count>([&](int lane) {
                  return scores[(group * lane_count) + lane];
                }));
    }
  }

 private:
  static constexpr int groups_of_scores = column_lanes / lane_count;

  using Halves [[gnu::vector_size(lane_count * sizeof(std::uint16_t))]] = std::uint16_t;

  template <class Item>
  [[nodiscard]] Item* as() const {
    return static_cast<Item*>(data);
  }

  /// Rounds to the nearest, and ties to even. The carry would turn some NaNs into zero.
  static Halves upper_halves(Eight values) {
    constexpr std::uint32_t infinity = 0x7f80'0000;
    constexpr std::uint32_t not_a_number = 0x7fc0'0000;
    const auto bits = std::bit_cast<EightWords>(values);
    const EightWords rounded = bits + 0x7fffU + ((bits >> 16U) & 1U);
    return __builtin_convertvector(
        ((bits & 0x7fff'ffffU) > infinity ? EightWords{} + not_a_number : rounded) >> 16U, Halves);
  }
};

/// The tanh of a value head's sum. Cards have no maths library to link to.
inline float value_of(float sum) {
  const float small = exponential(Eight{sum < 0 ? 2 * sum : -2 * sum})[0];
  return (sum < 0 ? small - 1 : 1 - small) / (1 + small);
}

}  // namespace c4::kernels
