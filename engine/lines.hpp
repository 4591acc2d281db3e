#pragma once

#include <bit>

#include "engine/bitboard.hpp"

/// Lines of four in all directions at once, one direction in each lane of a vector. A line is
/// marked by its lowest bit.
namespace c4 {

using Lanes = Bitboard __attribute__((vector_size(32)));

inline constexpr Lanes one_step{1, column_stride - 1, column_stride, column_stride + 1};
inline constexpr Lanes two_steps{2, 2 * (column_stride - 1), 2 * column_stride,
                                 2 * (column_stride + 1)};

inline Lanes in_each_lane(Bitboard cells) { return Lanes{cells, cells, cells, cells}; }

inline Bitboard in_any_lane(Lanes lanes) { return (lanes[0] | lanes[2]) | (lanes[1] | lanes[3]); }

inline int count_lines(Lanes lines) {
  return std::popcount(lines[0]) + std::popcount(lines[1]) + std::popcount(lines[2]) +
         std::popcount(lines[3]);
}

/// The lines that lie wholly in these cells.
inline Lanes lines_within(Bitboard cells) {
  const Lanes pairs = in_each_lane(cells) & (in_each_lane(cells) >> one_step);
  return pairs & (pairs >> two_steps);
}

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
  const Lanes before = in_each_lane(discs) << one_step;
  const Lanes after = in_each_lane(discs) >> one_step;
  return empty & in_any_lane((before & (before << one_step) & ((before << two_steps) | after)) |
                             (after & (after >> one_step) & ((after >> two_steps) | before)));
}

}  // namespace c4
