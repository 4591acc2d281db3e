#pragma once

#include <span>
#include <vector>

#include <Eigen/Core>

#include "engine/evaluator.hpp"
#include "nn/tensors.hpp"

namespace c4::eigen {

/// One column for each position of a batch. A convolution's has each cell's channels together.
using Batch = Eigen::Map<Eigen::MatrixXf, Eigen::AlignedMax>;

/// A head has too few outputs to fill a register, so its sums run along its inputs.
inline bool is_narrow(const Layer& layer) {
  return layer.kind == LayerKind::dense && layer.source && layer.outputs <= column_count;
}

/// A layer's numbers. Each input's weights are contiguous, so that an input of 0 can be skipped.
struct LayerArrays {
  Eigen::MatrixXf weight;  ///< a column for each input, or in a narrow layer for each output
  Eigen::VectorXf bias;
  Eigen::MatrixXf at_points;  ///< for Winograd's method; prepare() makes it from the weights
};
using Arrays = std::vector<LayerArrays>;

Arrays to_arrays(const Architecture& architecture, const Tensors& tensors);
Tensors to_tensors(const Architecture& architecture, const Arrays& arrays);

/// Weights need this after each change, before forward().
void prepare(const Architecture& architecture, Arrays& weights);

/// Room for a batch that only ever grows, so that the training loop does not allocate.
class Buffer {
 public:
  Batch reshape(Eigen::Index rows, Eigen::Index columns);
  Batch batch() { return {storage_.data(), rows_, columns_}; }

 private:
  Eigen::VectorXf storage_;
  Eigen::Index rows_ = 0;
  Eigen::Index columns_ = 0;
};

/// How many positions to pass to forward() at once, so that their activations stay in the cache.
std::size_t chunk_size(const Architecture& architecture);

/// Returns each layer's outputs. They belong to the calling thread, until its next call.
std::span<Buffer> forward(const Architecture& architecture, const Arrays& weights,
                          std::span<const Board> boards);

void evaluate(const Architecture& architecture, const Arrays& weights,
              std::span<const Board> boards, std::span<Evaluation> results);

}  // namespace c4::eigen
