#pragma once

#include <algorithm>
#include <bit>

#include "engine/lines.hpp"

namespace c4 {

/// Of the playable cells, those that do not let these threats win on the next move.
constexpr Bitboard safe_among(Bitboard playable, Bitboard their_threats) {
  const Bitboard blocks = playable & their_threats;
  if ((blocks & (blocks - 1)) != 0) {
    return 0;
  }
  return (blocks != 0 ? blocks : playable) & ~(their_threats >> 1U);
}

/// The discs on the board, seen by the side to move.
class Board {
 public:
  [[nodiscard]] constexpr Bitboard mine() const { return mine_; }
  [[nodiscard]] constexpr Bitboard theirs() const { return mine_ ^ taken_; }
  [[nodiscard]] constexpr Bitboard taken() const { return taken_; }
  [[nodiscard]] constexpr int ply() const { return std::popcount(taken_); }
  [[nodiscard]] constexpr bool first_to_move() const { return ply() % 2 == 0; }
  /// The first player's discs.
  [[nodiscard]] constexpr Bitboard firsts() const { return first_to_move() ? mine() : theirs(); }

  /// The lowest empty cell of each column that is not full.
  [[nodiscard]] constexpr Bitboard playable() const { return (taken_ + bottom_row) & all_cells; }
  [[nodiscard]] constexpr bool can_play(Column column) const {
    return (taken_ & cell_at(column, row_count - 1)) == 0;
  }

  /// Empty cells, playable now or later, where a side would make a line.
  [[nodiscard]] constexpr Bitboard my_threats() const { return completing_cells(mine_) & ~taken_; }
  [[nodiscard]] constexpr Bitboard their_threats() const {
    return completing_cells(theirs()) & ~taken_;
  }
  [[nodiscard]] constexpr Bitboard winning_moves() const { return my_threats() & playable(); }

  /// The moves that do not let the opponent win at once.
  [[nodiscard]] constexpr Bitboard safe_moves() const {
    return safe_among(playable(), their_threats());
  }

  /// Whether the move just played made a line.
  [[nodiscard]] constexpr bool is_lost() const { return has_line(theirs()); }
  [[nodiscard]] constexpr bool is_over() const { return is_lost() || taken_ == all_cells; }

  /// The column must not be full.
  [[nodiscard]] constexpr Board after(Column column) const {
    Board next;
    next.mine_ = theirs();
    next.taken_ = taken_ | (taken_ + cell_at(column, 0));
    return next;
  }

  /// Differs for any two positions.
  [[nodiscard]] constexpr Bitboard key() const { return mine_ + taken_; }
  [[nodiscard]] constexpr std::uint64_t hash() const { return Folded()(key()); }
  /// A key that a position shares with its mirror image.
  [[nodiscard]] constexpr Bitboard symmetric_key() const {
    return std::min(key(), mirrored(key()));
  }

  /// A column's bits of the key: 2^height - 1, plus the mover's discs with the lowest as bit 0.
  [[nodiscard]] constexpr unsigned column_state(Column column) const {
    return (key() >> (column * column_stride)) % (1U << column_stride);
  }

  static constexpr Board from_key(Bitboard key) {
    Board board;
    for (int shift = 0; shift < board_bits; shift += column_stride) {
      const Bitboard state = (key >> shift) % (1U << column_stride);
      board.taken_ |= (std::bit_floor(state + 1) - 1) << shift;
    }
    board.mine_ = key - board.taken_;
    return board;
  }

  [[nodiscard]] constexpr Board mirror_image() const {
    Board image;
    image.mine_ = mirrored(mine_);
    image.taken_ = mirrored(taken_);
    return image;
  }

  constexpr bool operator==(const Board&) const = default;

 private:
  Bitboard mine_ = 0;
  Bitboard taken_ = 0;
};

}  // namespace c4
