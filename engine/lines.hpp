#pragma once

#include <bit>
#include <vector>

#include "engine/geometry.hpp"

/// Four in a row. A direction is the step in bits from one cell of a line to the next, and a line
/// is marked by its lowest bit.
namespace c4 {

static_assert(line_length == 4, "a line is found as two pairs");

/// The lines that lie wholly in these cells.
constexpr auto lines_along(auto cells, auto step) {
  const auto pairs = cells & (cells >> step);
  return pairs & (pairs >> (2 * step));
}

/// The cells, taken or not, that make four with three of these discs.
constexpr auto completing_along(auto discs, auto step) {
  const auto before = discs << step;
  const auto after = discs >> step;
  return (before & (before << step) & ((before << (2 * step)) | after)) |
         (after & (after >> step) & ((after >> (2 * step)) | before));
}

/// One direction after another, which lets the compiler take several boards at once.
constexpr bool has_four(Bitboard discs) {
  return (lines_along(discs, 1) | lines_along(discs, column_stride - 1) |
          lines_along(discs, column_stride) | lines_along(discs, column_stride + 1)) != 0;
}

/// Vertical fours count only from above, since discs do not float.
constexpr Bitboard completing_cells(Bitboard discs) {
  const Bitboard above_three = (discs << 1U) & (discs << 2U) & (discs << 3U);
  return all_cells &
         (above_three | completing_along(discs, column_stride - 1) |
          completing_along(discs, column_stride) | completing_along(discs, column_stride + 1));
}

/// All directions at once, one in each lane. That suits a search, which has one board at a time.
using Lanes = Bitboard __attribute__((vector_size(32)));

inline constexpr Lanes one_step{1, column_stride - 1, column_stride, column_stride + 1};
inline constexpr Lanes two_steps = one_step + one_step;

inline Lanes in_each_lane(Bitboard cells) { return Lanes{cells, cells, cells, cells}; }

inline Bitboard in_any_lane(Lanes lanes) { return (lanes[0] | lanes[2]) | (lanes[1] | lanes[3]); }

inline int count_lines(Lanes lines) {
  return std::popcount(lines[0]) + std::popcount(lines[1]) + std::popcount(lines[2]) +
         std::popcount(lines[3]);
}

inline Lanes lines_within(Bitboard cells) { return lines_along(in_each_lane(cells), one_step); }

/// The lines that include any of these cells, and marks that are no line.
inline Lanes lines_touching(Bitboard cells) {
  const Lanes pairs = in_each_lane(cells) | (in_each_lane(cells) >> one_step);
  return pairs | (pairs >> two_steps);
}

inline Bitboard cells_of(Lanes lines) {
  const Lanes pairs = lines | (lines << one_step);
  return in_any_lane(pairs | (pairs << two_steps));
}

inline bool holds_line(Bitboard cells) { return in_any_lane(lines_within(cells)) != 0; }

/// The discs that are in a line of four.
inline Bitboard fours_among(Bitboard discs) { return cells_of(lines_within(discs)); }

/// The empty cells that would make four with these discs.
inline Bitboard threats_of(Bitboard discs, Bitboard empty) {
  return empty & in_any_lane(completing_along(in_each_lane(discs), one_step));
}

/// Each as its cells: by their lowest bit, and then upright, level, rising and falling.
inline std::vector<Bitboard> all_lines() {
  std::vector<Bitboard> lines;
  for (Bitboard start = 1; start < all_cells; start <<= 1U) {
    for (const int direction : {0, 2, 3, 1}) {
      Lanes line{};
      line[direction] = lines_within(all_cells)[direction] & start;
      lines.push_back(cells_of(line));
    }
  }
  std::erase(lines, 0);
  return lines;
}

}  // namespace c4
