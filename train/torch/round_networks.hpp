#pragma once

#include <functional>
#include <vector>

#include "train/torch/card.hpp"

namespace c4 {

/// The networks of a round's entrants, stacked so that one batched product serves them all. They
/// have one head, whose sums come as [row, position, 8].
class RoundNetworks {
 public:
  using Positions = DeviceArray<kernels::Position>;

  /// A weight's gradient is a sum over positions. A card's batched product may add the parts of a
  /// long sum in bfloat16, whatever LibTorch is told. So each product takes only a slice of the
  /// positions, and the slices are added in float32.
  static constexpr int longest_slice = 2048;

  /// The architecture must outlive it.
  RoundNetworks(const Architecture& architecture, const Card& card);

  /// Takes copies of these entrants' weights.
  void seat(const Entrant* entrants, std::int64_t rows);

  /// For `count` positions of each row.
  [[nodiscard]] torch::Tensor sums(const Positions& positions, std::int64_t count) const;

  /// Adds the gradients for the errors that `errors_of` finds in the sums. `slices` divides
  /// `count`.
  void add_gradients(const Positions& positions, std::int64_t count, int slices,
                     const std::function<torch::Tensor(const torch::Tensor&)>& errors_of);

  /// Updates the entrants from those gradients, which were of so many positions of each row. Their
  /// copies are then out of date.
  void take_step(const torch::Tensor& lesson_sizes);

 private:
  struct Parameter {
    kernels::Matrix matrix;
    torch::Tensor copies;  ///< [row, padded height, padded width]
    torch::Tensor gradients;
  };

  /// What the first layer's products read; or for a pattern layer, its sums.
  [[nodiscard]] torch::Tensor inputs(const Positions& positions, std::int64_t count) const;
  [[nodiscard]] kernels::PatternPass pattern_pass(const Positions& positions,
                                                  const torch::Tensor& tables,
                                                  const torch::Tensor& sums) const;
  [[nodiscard]] torch::Tensor forward(const torch::Tensor& inputs, int slices) const;
  [[nodiscard]] torch::Tensor dense(std::size_t layer, const torch::Tensor& in, int slices) const;
  [[nodiscard]] torch::Tensor convolution(std::size_t layer, const torch::Tensor& in,
                                          const torch::Tensor& skip) const;

  [[nodiscard]] const torch::Tensor& weight(std::size_t layer) const {
    return parameters_[2 * layer].copies;
  }
  [[nodiscard]] const torch::Tensor& bias(std::size_t layer) const {
    return parameters_[(2 * layer) + 1].copies;
  }
  [[nodiscard]] bool is_table(const Parameter& parameter) const {
    return architecture_.layers[0].patterns && &parameter == parameters_.data();
  }

  const Architecture& architecture_;
  Card card_;
  std::vector<Parameter> parameters_;  // each layer's weight, and then its bias
  DeviceArray<PatternIndex::Rows> pattern_terms_;
  const Entrant* entrants_ = nullptr;
  std::int64_t rows_ = 0;
};

}  // namespace c4
