#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "engine/board.hpp"

namespace c4::eigen {

/// A batch with most of its repeats taken out. Games that step together share their first moves.
class DistinctBoards {
 public:
  static constexpr std::size_t most = 128;

  /// The result lasts until the next call.
  std::span<const Board> of(std::span<const Board> boards) {
    std::uint8_t count = 0;
    for (std::size_t i = 0; i < boards.size(); ++i) {
      // A slot may be stale or another board's, which only costs a repeat.
      std::uint8_t& slot = slots_[(boards[i].hash() * golden_ratio) >> (64 - slot_bits)];
      distinct_[count] = boards[i];
      const bool is_repeat = slot < count && distinct_[slot] == boards[i];
      places_[i] = slot = is_repeat ? slot : count;
      count += is_repeat ? 0 : 1;
    }
    return std::span(distinct_).first(count);
  }

  /// Where the batch's board `i` is in that result.
  [[nodiscard]] int place_of(std::size_t i) const { return places_[i]; }

 private:
  static constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  static constexpr unsigned slot_bits = 10;

  std::array<Board, most> distinct_;
  std::array<std::uint8_t, most> places_{};
  std::array<std::uint8_t, 1U << slot_bits> slots_{};
};

}  // namespace c4::eigen
