#pragma once

#include <cstdlib>

#include "engine/solver/follow_up.hpp"

namespace c4::solver {

/// Guesses which moves of a position are best. The weights gave the fewest nodes on positions from
/// random games. They change the speed of a search, never its result.
class MoveOrder {
 public:
  explicit MoveOrder(const Node& node)
      : my_open_lines_(lines_within(all_cells ^ node.theirs) & lines_touching(node.mine)),
        their_open_lines_(lines_within(all_cells ^ node.mine) & lines_touching(node.theirs)),
        node_(node),
        my_rows_(node.leads() ? leading_rows : answering_rows),
        out_of_reach_(from_here_up(node.their_threats)) {}

  /// Higher is more promising. `threats` are the mover's after the move.
  [[nodiscard]] int promise(Bitboard move, Bitboard threats) const {
    const auto any = [](Bitboard cells) { return cells != 0 ? 1 : 0; };
    const Bitboard above = (move << 1U) & all_cells;
    const Bitboard playable = (node_.playable() ^ move) | above;
    const Bitboard lasting = threats & ~playable & ~(node_.their_threats << 1U);
    const Bitboard stacked = threats & (threats >> 1U) & ~out_of_reach_;
    const Bitboard given_away = node_.my_threats & above;
    const int off_centre = std::abs((2 * first_column(move)) - (column_count - 1)) / 2;
    const Lanes through = lines_touching(move);
    return (4 * std::popcount(lasting)) + (7 * std::popcount(lasting & my_rows_)) +
           (16 * any(threats & playable)) + (6 * any(threats & (playable << 1U))) +
           (13 * any(stacked)) - (30 * any(given_away)) +
           (2 * count_lines(through & my_open_lines_)) + count_lines(through & their_open_lines_) +
           (3 * any(move & answering_rows)) - (3 * off_centre);
  }

 private:
  Lanes my_open_lines_;
  Lanes their_open_lines_;
  const Node& node_;
  Bitboard my_rows_;
  Bitboard out_of_reach_;
};

}  // namespace c4::solver
