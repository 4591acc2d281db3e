#pragma once

#include <memory>

#include "nn/eigen/program.hpp"
#include "nn/trainable.hpp"

/// The tuned CPU back end. It plays and trains any network of layers, and most users' modules.
namespace c4 {

std::unique_ptr<Evaluator> make_eigen_evaluator(const Architecture& architecture,
                                                const Tensors& weights);

std::unique_ptr<TrainableNetwork> make_eigen_network(const Architecture& architecture,
                                                     const Tensors& weights,
                                                     Precision precision = Precision::float32);

std::unique_ptr<TrainableNetwork> make_eigen_network(eigen::Program program, const Tensors& weights,
                                                     Precision precision);

/// The multiply-adds that layers have made on this thread. A zero that was skipped is none.
inline std::uint64_t& multiply_adds_on_this_thread() {
  thread_local std::uint64_t count = 0;
  return count;
}

/// One product of a size and shape that runs at the processor's full rate, for measuring that.
void multiply_dense_matrices();

}  // namespace c4
