#pragma once

#include <bit>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>

#include "engine/board.hpp"

namespace c4 {

/// A random stream (SplitMix64). Streams are named by what they are for, as in
/// `Rng(seed).stream("genetic").stream(step).stream(game)`, and never by thread. The distributions
/// are ours because the standard library's differ between implementations.
class Rng {
 public:
  constexpr Rng() = default;
  constexpr explicit Rng(std::uint64_t seed) : state_(scramble(seed)) {}

  /// An independent stream. Does not advance this one.
  [[nodiscard]] constexpr Rng stream(std::uint64_t number) const {
    return Rng(state_ ^ scramble((number + 1) * increment));
  }
  [[nodiscard]] constexpr Rng stream(std::string_view name) const {
    Rng named = *this;
    for (const char letter : name) {
      named = named.stream(static_cast<unsigned char>(letter));
    }
    return named;
  }

  constexpr std::uint64_t next() { return scramble(state_ += increment); }

  /// From 0 to count - 1. Uneven by at most count / 2^32.
  constexpr std::uint32_t below(std::uint64_t count) {
    return static_cast<std::uint32_t>(((next() >> 32U) * count) >> 32U);
  }

  /// In [0, 1).
  constexpr double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  constexpr double uniform(double low, double high) { return low + ((high - low) * uniform()); }

  /// Moves a random choice of `count` items to the front, in random order.
  template <class Items>
  constexpr void pick_to_front(Items&& items, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      std::swap(items[i], items[i + below(std::size(items) - i)]);
    }
  }

  constexpr bool operator==(const Rng&) const = default;

 private:
  static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;

  static constexpr std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31U);
  }

  std::uint64_t state_ = 0;
};

/// One of these cells, each as likely as the others.
constexpr Bitboard random_cell(Bitboard cells, Rng& rng) {
  for (std::uint32_t skipped = rng.below(std::popcount(cells)); skipped > 0; --skipped) {
    cells &= cells - 1;
  }
  return cells & ~(cells - 1);
}

constexpr Column random_column(Bitboard moves, Rng& rng) {
  return first_column(random_cell(moves, rng));
}

constexpr Column random_move(const Board& board, Rng& rng) {
  return random_column(board.playable(), rng);
}

}  // namespace c4
