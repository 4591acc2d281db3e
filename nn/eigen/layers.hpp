#pragma once

#include "base/workers.hpp"
#include "nn/eigen/forward.hpp"
#include "nn/trainable.hpp"

namespace c4::eigen {

/// Backpropagates `count` positions of a lesson from `start`, adds their part of the mean loss's
/// gradient, and returns the sum of their losses. The weights of a pattern layer are left out: the
/// errors of its sums go to the positions' columns of `table_errors`.
double add_gradients(const Architecture& architecture, const Arrays& weights, const Lesson& lesson,
                     std::size_t start, std::size_t count, Arrays& gradients, Batch& table_errors);

// A dense layer that reads the board. Its inputs are 0 or 1 and mostly 0, so it sums a few columns
// of its weights.

/// What falls below the floor is raised to it.
void sum_active_inputs(Encoding encoding, const LayerArrays& layer, std::span<const Board> boards,
                       float floor, Batch& out);

/// Adds the weights' gradient from the errors of the layer's sums, a column for each board.
void add_input_gradient(Encoding encoding, std::span<const Board> boards, const Batch& errors,
                        Eigen::MatrixXf& gradient);

// Convolutions.

Batch encoded_cells(const Architecture& architecture, std::span<const Board> boards);

/// out = max(floor, convolution + bias + skip).
void convolve(const Layer& layer, const LayerArrays& arrays, const Batch& in, const Batch* skip,
              float floor, Batch& out);

/// Adds the gradients, and the errors of the inputs if it has any.
void pass_down_convolution(const Layer& layer, const LayerArrays& weights, const Batch& errors,
                           const Batch& in, LayerArrays& gradients, Batch* input_errors);

// A pattern layer's weights have a column for each row of its tables.

/// Where a row's numbers from `start` on go among the outputs: its halves swap with the turn.
inline Eigen::Index turned(const Board& board, Eigen::Index start, Eigen::Index width) {
  const Eigen::Index shifted = start + ((board.ply() % 2) * (width / 2));
  return shifted < width ? shifted : shifted - width;
}

void sum_patterns(const Patterns& patterns, const LayerArrays& layer, std::span<const Board> boards,
                  Batch& out);

/// Sets the tables' gradient from the errors of the layer's sums, a column for each board. Threads
/// take whole tables, so the order of the sums is fixed.
void set_table_gradient(const Patterns& patterns, std::span<const Board> boards,
                        const Batch& errors, Eigen::MatrixXf& gradient, Workers& workers);

}  // namespace c4::eigen
