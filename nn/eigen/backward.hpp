#pragma once

#include "nn/eigen/forward.hpp"
#include "nn/trainable.hpp"

namespace c4::eigen {

/// Backpropagates `count` positions of a lesson from `start`, adds their part of the mean loss's
/// gradient, and returns the sum of their losses. The weights of a pattern layer are left out: the
/// errors of its sums go to the positions' columns of `table_errors`.
double add_gradients(const Architecture& architecture, const Arrays& weights, const Lesson& lesson,
                     std::size_t start, std::size_t count, Arrays& gradients, Batch& table_errors);

}  // namespace c4::eigen
