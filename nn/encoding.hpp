#pragma once

#include <cstdint>
#include <span>

#include "base/names.hpp"
#include "engine/board.hpp"

namespace c4 {

/// What a network is shown. `plain`: the mover's discs, the other side's discs. `threats`: those,
/// then the mover's winning cells, the other side's, and the playable cells. Each is a plane of
/// 6 rows by 7 columns, bottom row first. Last comes the turn, 1 if the second player is to move:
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

/// Writes each board's inputs in turn, in equal parts of `inputs`. The turn fills what the planes
/// leave of a part.
void encode(std::span<const Board> boards, Encoding encoding, std::span<float> inputs);

}  // namespace c4
