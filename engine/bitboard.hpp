#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace c4 {

inline constexpr int column_count = 7;
inline constexpr int row_count = 6;
inline constexpr int cell_count = column_count * row_count;

/// 0 to 6 from the left. People see 1 to 7.
using Column = int;

inline constexpr std::array<Column, column_count> centre_first{3, 2, 4, 1, 5, 0, 6};

/// A set of cells: bit 7 * column + row, with row 0 at the bottom. The spare bit above each column
/// stays clear, so that no shift joins cells across an edge.
using Bitboard = std::uint64_t;

inline constexpr int column_stride = row_count + 1;

constexpr Bitboard cell_at(Column column, int row) {
  return Bitboard{1} << ((column * column_stride) + row);
}

/// Cells are numbered as in a network's planes: row by row, from the bottom left.
constexpr Bitboard numbered_cell(int cell) {
  return cell_at(cell % column_count, cell / column_count);
}

constexpr Bitboard column_cells(Column column) {
  return cell_at(column, row_count) - cell_at(column, 0);
}

inline constexpr Bitboard bottom_row = 0b0000001'0000001'0000001'0000001'0000001'0000001'0000001;
inline constexpr Bitboard all_cells = bottom_row * column_cells(0);

/// The column of the lowest bit of a set that is not empty.
constexpr Column first_column(Bitboard cells) { return std::countr_zero(cells) / column_stride; }

/// Left and right swapped. The spare bits move with their columns.
constexpr Bitboard mirrored(Bitboard cells) {
  constexpr Bitboard whole_column = (Bitboard{1} << column_stride) - 1;
  Bitboard image = 0;
  for (Column column = 0; column < column_count; ++column, cells >>= column_stride) {
    image = (image << column_stride) | (cells & whole_column);
  }
  return image;
}

constexpr bool has_four(Bitboard discs) {
  const auto fours = [discs](int step) {
    const Bitboard pairs = discs & (discs >> step);
    return pairs & (pairs >> (2 * step));
  };
  return (fours(1) | fours(column_stride - 1) | fours(column_stride) | fours(column_stride + 1)) !=
         0;
}

/// The cells, taken or not, that make four with three of these discs. Vertical fours count only
/// from above, since discs do not float.
constexpr Bitboard completing_cells(Bitboard discs) {
  const auto along = [discs](int step) {
    const Bitboard two_before = (discs << step) & (discs << (2 * step));
    const Bitboard two_after = (discs >> step) & (discs >> (2 * step));
    return (two_before & ((discs << (3 * step)) | (discs >> step))) |
           (two_after & ((discs >> (3 * step)) | (discs << step)));
  };
  const Bitboard above_three = (discs << 1) & (discs << 2) & (discs << 3);
  return all_cells &
         (above_three | along(column_stride - 1) | along(column_stride) | along(column_stride + 1));
}

}  // namespace c4
