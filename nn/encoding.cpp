#include "nn/encoding.hpp"

#include <algorithm>
#include <array>

namespace c4 {
namespace {

/// Each cell's bit, in the halves of a bitboard. With those, the compiler tests many at once.
struct CellBits {
  std::array<std::uint32_t, cell_count> low{};
  std::array<std::uint32_t, cell_count> high{};

  constexpr explicit CellBits(Bitboard (*bit_of)(int)) {
    for (int cell = 0; cell < cell_count; ++cell) {
      low[cell] = static_cast<std::uint32_t>(bit_of(cell));
      high[cell] = static_cast<std::uint32_t>(bit_of(cell) >> 32U);
    }
  }
};

}  // namespace

void encode(std::span<const Board> boards, Encoding encoding, std::span<float> inputs) {
  static constexpr std::array by_order{CellBits(numbered_cell), CellBits(cell_from_the_top)};
  const CellBits& bits = by_order[has_top_row_first(encoding) ? 1 : 0];
  const std::size_t width = boards.empty() ? 0 : inputs.size() / boards.size();
  for (float* out = inputs.data(); const Board& board : boards) {
    float* const end = out + width;
    for (int plane = 0; plane < plane_count(encoding); ++plane, out += cell_count) {
      const Bitboard cells = plane_cells(board, plane);
      const auto low = static_cast<std::uint32_t>(cells);
      const auto high = static_cast<std::uint32_t>(cells >> 32U);
      for (int cell = 0; cell < cell_count; ++cell) {
        out[cell] = ((low & bits.low[cell]) | (high & bits.high[cell])) != 0 ? 1 : 0;
      }
    }
    std::fill(out, end, static_cast<float>(board.ply() % 2));
    out = end;
  }
}

}  // namespace c4
