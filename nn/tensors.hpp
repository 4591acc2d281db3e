#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "engine/random.hpp"
#include "nn/architecture.hpp"

namespace c4 {

/// Floats in row-major order.
struct Tensor {
  std::vector<std::int64_t> shape;
  std::vector<float> values;

  bool operator==(const Tensor&) const = default;
};

/// Weights, gradients or an optimiser's moments, under the names that the layers give them.
using Tensors = std::map<std::string, Tensor>;

Tensors zero_tensors(const Architecture& architecture);

/// Each weight and bias from U(-1, 1) / sqrt(fan-in), as PyTorch's layers start. A pattern layer's
/// are from U(-0.02, 0.02).
Tensors initial_weights(const Architecture& architecture, Rng rng);

/// Of a graph that takes these weights. Throws InputError if it passes the limits.
Architecture graph_architecture(std::string onnx, const Tensors& weights, Heads heads);

bool has_shapes_of(const Tensors& tensors, const Architecture& architecture);
bool same_shapes(const Tensors& one, const Tensors& other);

inline Tensors without_buffers(Tensors tensors) {
  std::erase_if(tensors, [](const auto& named) { return is_buffer(named.first); });
  return tensors;
}

/// Not counting buffers.
std::size_t weight_count(const Tensors& tensors);

/// Moves each weight this share of the way to the other's.
void blend(Tensors& weights, const Tensors& other, float share);

/// The largest difference between two sets of tensors of the same shapes; infinite for a NaN.
double largest_gap(const Tensors& one, const Tensors& other);

/// In size. Both leave out buffers, since a mask may hold infinities.
bool all_below(const Tensors& tensors, float limit);
inline bool all_finite(const Tensors& tensors) {
  return all_below(tensors, std::numeric_limits<float>::infinity());
}

}  // namespace c4
