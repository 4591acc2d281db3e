#pragma once

#include <bit>
#include <vector>

#include "engine/geometry.hpp"

/// Discs in a row. A direction is the step in bits from one cell of a line to the next, and a line
/// is marked by its lowest bit.
namespace c4 {

/// Combines what a line's cells hold, by doubling. `join(part, n)` joins a part of the line with
/// the part that begins n cells further on, and the two may overlap.
template <int Length = line_length>
constexpr auto over_a_line(auto cells, auto join) {
  if constexpr (Length == 1) {
    return cells;
  } else {
    return join(over_a_line<(Length + 1) / 2>(cells, join), Length / 2);
  }
}

/// The lines that lie wholly in these cells.
template <int Length = line_length>
constexpr auto lines_along(auto cells, auto step) {
  return over_a_line<Length>(cells, [=](auto part, int n) { return part & (part >> (n * step)); });
}

/// The cells, taken or not, that make a line with these discs.
template <class Cells>
constexpr Cells completing_along(Cells discs, auto step) {
  // `near(n)` has a disc n cells away on the side that holds most of the line, `far(n)` the other.
  const auto from_one_side = [](auto near, auto far) {
    Cells rest = ~Cells{};
    Cells beyond = ~Cells{};
    for (int n = 1; n < (line_length + 1) / 2; ++n) {
      beyond &= far(n);
      rest = (rest & near(line_length - n)) | beyond;
    }
    for (int n = 1; n <= line_length / 2; ++n) {
      rest &= near(n);
    }
    return rest;
  };
  const auto before = [=](int n) { return discs << (n * step); };
  const auto after = [=](int n) { return discs >> (n * step); };
  return from_one_side(before, after) | from_one_side(after, before);
}

/// One direction after another, which lets the compiler take several boards at once.
constexpr bool has_line(Bitboard discs) {
  return (lines_along(discs, 1) | lines_along(discs, column_stride - 1) |
          lines_along(discs, column_stride) | lines_along(discs, column_stride + 1)) != 0;
}

/// Upright lines count only from above, since discs do not float.
constexpr Bitboard completing_cells(Bitboard discs) {
  const Bitboard on_top = lines_along<line_length - 1>(discs, 1) << (line_length - 1);
  return all_cells &
         (on_top | completing_along(discs, column_stride - 1) |
          completing_along(discs, column_stride) | completing_along(discs, column_stride + 1));
}

/// All directions at once, one in each lane. That suits a search, which has one board at a time.
using Lanes = Bitboard __attribute__((vector_size(4 * sizeof(Bitboard))));

inline constexpr Lanes one_step{1, column_stride - 1, column_stride, column_stride + 1};

inline Lanes in_each_lane(Bitboard cells) { return Lanes{cells, cells, cells, cells}; }

inline Bitboard in_any_lane(Lanes lanes) { return (lanes[0] | lanes[2]) | (lanes[1] | lanes[3]); }

inline int count_lines(Lanes lines) {
  return std::popcount(lines[0]) + std::popcount(lines[1]) + std::popcount(lines[2]) +
         std::popcount(lines[3]);
}

inline Lanes lines_within(Bitboard cells) { return lines_along(in_each_lane(cells), one_step); }

/// The lines that include any of these cells, and marks that are no line.
inline Lanes lines_touching(Bitboard cells) {
  return over_a_line(in_each_lane(cells),
                     [](Lanes part, int n) { return part | (part >> (n * one_step)); });
}

inline Bitboard cells_of(Lanes lines) {
  return in_any_lane(
      over_a_line(lines, [](Lanes part, int n) { return part | (part << (n * one_step)); }));
}

inline bool holds_line(Bitboard cells) { return in_any_lane(lines_within(cells)) != 0; }

/// The discs that are in a whole line.
inline Bitboard discs_in_lines(Bitboard discs) { return cells_of(lines_within(discs)); }

/// The empty cells that would make a line with these discs.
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
