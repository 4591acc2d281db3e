#pragma once

#include "base/workers.hpp"
#include "nn/eigen/pass.hpp"

/// A pattern layer's weights have a column for each row of its tables.
namespace c4::eigen {

/// Where a row's numbers from `start` on go among the outputs: its halves swap with the turn.
inline Index turned(const Board& board, Index start, Index width) {
  const Index shifted = start + ((board.ply() % 2) * (width / 2));
  return shifted < width ? shifted : shifted - width;
}

/// Sets the tables' gradient from the errors of the layer's sums, a column for each board. Threads
/// take whole tables, so the order of the sums is fixed.
void set_table_gradient(const Patterns& patterns, std::span<const Board> boards,
                        const Batch& errors, Batch gradient, Workers& workers);

}  // namespace c4::eigen
