#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "engine/board_size.hpp"

/// The board that this build is for, which all else derives from, and sets of its cells.
namespace c4 {

#ifdef C4LAB_COLUMNS
inline constexpr BoardSize own_board{C4LAB_COLUMNS, C4LAB_ROWS, C4LAB_CONNECT};
#else
inline constexpr BoardSize own_board = standard_board;
#endif
inline constexpr bool is_standard_board = own_board == standard_board;

inline constexpr int column_count = own_board.columns;
inline constexpr int row_count = own_board.rows;
inline constexpr int line_length = own_board.connect;
inline constexpr int cell_count = column_count * row_count;
/// If not, every game is a draw.
inline constexpr bool fits_a_line = line_length <= column_count || line_length <= row_count;

/// From 0 at the left. People count from 1.
using Column = int;

inline constexpr auto centre_first = [] {
  std::array<Column, column_count> order{};
  for (int i = 0; i < column_count; ++i) {
    order.at(i) = (column_count / 2) + (i % 2 == 0 ? i / 2 : -(i + 1) / 2);
  }
  return order;
}();

/// The narrowest number with so many bits. The library's functions take the wider one only with
/// -std=gnu++20.
template <int Count>
using Unsigned = std::conditional_t<Count <= 64, std::uint64_t, __uint128_t>;

inline constexpr int column_stride = row_count + 1;
inline constexpr int board_bits = column_count * column_stride;

/// A set of cells: bit column_stride * column + row, with row 0 at the bottom. The spare bit above
/// each column stays clear, so that no shift joins cells across an edge.
using Bitboard = Unsigned<board_bits>;

/// For hash tables and random streams. A number of 64 bits stays as it is.
struct Folded {
  constexpr std::uint64_t operator()(std::uint64_t key) const noexcept { return key; }
  constexpr std::uint64_t operator()(__uint128_t key) const noexcept {
    return static_cast<std::uint64_t>(key) +
           (static_cast<std::uint64_t>(key >> 64U) * 0xd6e8feb86659fd93);
  }
};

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

inline constexpr Bitboard bottom_row =
    ((cell_at(column_count - 1, row_count) * 2) - 1) / (cell_at(1, 0) - 1);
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
