#pragma once

#include "base/workers.hpp"
#include "nn/eigen/forward.hpp"

/// A pattern layer's weights have a column for each row of its tables.
namespace c4::eigen {

void sum_patterns(const Patterns& patterns, const LayerArrays& layer, std::span<const Board> boards,
                  Batch& out);

/// Sets the tables' gradient from the errors of the layer's sums, a column for each board. Threads
/// take whole tables, so the order of the sums is fixed.
void set_table_gradient(const Patterns& patterns, std::span<const Board> boards,
                        const Batch& errors, Eigen::MatrixXf& gradient, Workers& workers);

}  // namespace c4::eigen
