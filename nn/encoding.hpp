#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "base/names.hpp"
#include "engine/board.hpp"

namespace c4 {

/// What a network is shown. `plain`: the mover's discs, the other side's discs. `threats`: those,
/// then the mover's winning cells, the other side's, and the playable cells. Each is a plane of
/// the board's cells, bottom row first. Last comes the turn, 1 if the second player is to move:
/// one input for a dense layer, a whole plane for a convolution.
///
/// Users' own networks read `discs`: the first two planes, top row first, and no turn. With
/// `discs_and_turn`, the turn follows them.
enum class Encoding : std::uint8_t { plain, threats, discs, discs_and_turn };
inline constexpr Names<Encoding, 4> encoding_names{{"plain", "threats", "discs", "discs-and-turn"}};

constexpr bool has_top_row_first(Encoding encoding) { return encoding >= Encoding::discs; }

/// Not counting the turn.
constexpr int plane_count(Encoding encoding) { return encoding == Encoding::threats ? 5 : 2; }

/// Counting the turn as one.
constexpr int input_count(Encoding encoding) {
  return (plane_count(encoding) * cell_count) + (encoding == Encoding::discs ? 0 : 1);
}

constexpr Bitboard plane_cells(const Board& board, int plane) {
  switch (plane) {
    case 0:
      return board.mine();
    case 1:
      return board.theirs();
    case 2:
      return board.my_threats();
    case 3:
      return board.their_threats();
    default:
      return board.playable();
  }
}

/// Calls `visit` with the index of each input that is 1. The rest, nearly all, are 0.
template <class Visit>
[[gnu::always_inline]] inline void for_each_active_input(const Board& board, Encoding encoding,
                                                         Visit visit) {
  static constexpr auto by_order_of_rows = [] {
    std::array<std::array<std::uint8_t, board_bits>, 2> inputs{};
    for (int cell = 0; cell < cell_count; ++cell) {
      inputs[0][std::countr_zero(numbered_cell(cell))] = cell;
      inputs[1][std::countr_zero(cell_from_the_top(cell))] = cell;
    }
    return inputs;
  }();
  const auto& input_of_bit = by_order_of_rows[has_top_row_first(encoding) ? 1 : 0];
  // One loop for both sides, since games that step together have as many discs as each other.
  for (Bitboard discs = board.taken(); discs != 0; discs &= discs - 1) {
    const int bit = std::countr_zero(discs);
    visit(input_of_bit[bit] + (cell_count * static_cast<int>((board.theirs() >> bit) & 1U)));
  }
  int start = 2 * cell_count;
  for (int plane = 2; plane < plane_count(encoding); ++plane, start += cell_count) {
    for (Bitboard cells = plane_cells(board, plane); cells != 0; cells &= cells - 1) {
      visit(start + input_of_bit[std::countr_zero(cells)]);
    }
  }
  if (!board.first_to_move() && encoding != Encoding::discs) {
    visit(start);
  }
}

/// Writes each board's inputs in turn, in equal parts of `inputs`. The turn fills what the planes
/// leave of a part.
void encode(std::span<const Board> boards, Encoding encoding, std::span<float> inputs);

}  // namespace c4
