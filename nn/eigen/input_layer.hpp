#pragma once

#include "nn/eigen/forward.hpp"

/// A dense layer that reads the board. Its inputs are 0 or 1 and mostly 0, so it sums a few columns
/// of its weights.
namespace c4::eigen {

/// What falls below the floor is raised to it.
void sum_active_inputs(Encoding encoding, const LayerArrays& layer, std::span<const Board> boards,
                       float floor, Batch& out);

/// Adds the weights' gradient from the errors of the layer's sums, a column for each board.
void add_input_gradient(Encoding encoding, std::span<const Board> boards, const Batch& errors,
                        Eigen::MatrixXf& gradient);

}  // namespace c4::eigen
