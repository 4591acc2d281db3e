#pragma once

#include "engine/solver/node.hpp"

/// Bounds without search, from an opponent who only ever answers.
///
/// The opponent plays on top of each move in a leading row. To a move in an answering row, which
/// can only be a cell that is playable now, it answers with another of those. The side to move then
/// gets at most the leading rows and the playable cells. If they hold no line for it, it cannot
/// win.
namespace c4::solver {

/// These cells and all above them.
inline Bitboard from_here_up(Bitboard cells) {
  // In each column, the borrow runs up to the lowest cell, or else to the spare bit.
  const Bitboard stopped = cells | (bottom_row << row_count);
  return all_cells & (cells | ~(stopped ^ (stopped - bottom_row)));
}

/// The score of the side to move if it must at last play under one of the opponent's `traps`.
inline int trapped_score(Bitboard traps) {
  const Bitboard never_filled = from_here_up(traps >> 1U);
  return -win_with(cell_count + 2 - std::popcount(never_filled));
}

/// Whether the mover could make a line in `cells`. Of just two `paired` cells it gets only one.
inline bool could_win(Bitboard cells, Bitboard paired) {
  if (!holds_line(cells)) {
    return false;
  }
  const Bitboard one = paired & -paired;
  return std::popcount(paired) != 2 || holds_line(cells & ~one) ||
         holds_line(cells & ~(paired ^ one));
}

/// With an even number of cells left, the opponent can answer to the end.
inline int even_ceiling(const Node& node) {
  const Bitboard answers = node.empty() & answering_rows & ~node.playable();
  const Bitboard traps = answers & node.their_threats;
  const Bitboard reach = node.empty() & ~answers & ~from_here_up(traps);
  if (could_win(node.mine | reach, node.playable() & answering_rows)) {
    return best_score;
  }
  if (traps != 0) {
    return trapped_score(traps);
  }
  return holds_line(node.theirs | answers) ? -1 : 0;
}

/// With an odd number, one move is left over. The opponent needs a threat in a leading row: in that
/// column it takes the leading rows, and so wins before it runs out of answers.
inline int odd_ceiling(const Node& node) {
  const Bitboard open = node.empty() & ~node.playable();
  int ceiling = best_score;
  for (Bitboard rest = node.their_threats & leading_rows & open; rest != 0; rest &= rest - 1) {
    const Bitboard trap = rest & -rest;
    const Bitboard column = column_cells(first_column(trap));
    const Bitboard answers = open & (answering_rows ^ column);
    const Bitboard traps = answers & node.their_threats;
    const Bitboard reach = node.empty() & ~answers & ~from_here_up(traps);
    if (!could_win(node.mine | reach, node.playable() & (answering_rows ^ column))) {
      ceiling = std::min(ceiling, trapped_score(traps));
    }
  }
  return ceiling;
}

/// The side to move scores no more than this.
inline int follow_up_ceiling(const Node& node) {
  return node.leads() ? even_ceiling(node) : odd_ceiling(node);
}

}  // namespace c4::solver
