#pragma once

#include <array>
#include <bit>
#include <cstdint>

/// The board's size, which all else derives from and model files record, and sets of its cells.
namespace c4 {

inline constexpr int column_count = 7;
inline constexpr int row_count = 6;
inline constexpr int line_length = 4;
inline constexpr int cell_count = column_count * row_count;

/// 0 to 6 from the left. People see 1 to 7.
using Column = int;

inline constexpr auto centre_first = [] {
  std::array<Column, column_count> order{};
  for (int i = 0; i < column_count; ++i) {
    order.at(i) = (column_count / 2) + (i % 2 == 0 ? i / 2 : -(i + 1) / 2);
  }
  return order;
}();

/// A set of cells: bit 7 * column + row, with row 0 at the bottom. The spare bit above each column
/// stays clear, so that no shift joins cells across an edge.
using Bitboard = std::uint64_t;

inline constexpr int column_stride = row_count + 1;
static_assert(column_count * column_stride < 64);

constexpr Bitboard cell_at(Column column, int row) {
  return Bitboard{1} << ((column * column_stride) + row);
}

/// Cells are numbered as in a network's planes: row by row, from the bottom left.
constexpr Bitboard numbered_cell(int cell) {
  return cell_at(cell % column_count, cell / column_count);
}

/// As other programs number them: row by row, from the top left.
constexpr Bitboard cell_from_the_top(int cell) {
  return cell_at(cell % column_count, row_count - 1 - (cell / column_count));
}

constexpr Bitboard column_cells(Column column) {
  return cell_at(column, row_count) - cell_at(column, 0);
}

inline constexpr Bitboard bottom_row = (cell_at(column_count, 0) - 1) / (cell_at(1, 0) - 1);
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

}  // namespace c4
