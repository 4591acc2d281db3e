#pragma once

#include <map>
#include <string>
#include <vector>

#include "nn/torch/support.hpp"

namespace c4 {

/// Perceptrons of one shape, each a row of its weights in the order of their names, with their
/// Adam state beside them.
class StackedNetworks {
 public:
  StackedNetworks(Architecture architecture, int count, torch::Device device)
      : architecture_(std::move(architecture)),
        layout_(zero_tensors(architecture_)),
        weights_(torch::zeros({count, architecture_.parameter_count()}, device)),
        first_(torch::zeros_like(weights_)),
        second_(torch::zeros_like(weights_)),
        steps_(torch::zeros({count, 1}, weights_.options().dtype(torch::kDouble))) {}

  [[nodiscard]] torch::Tensor rows(const torch::Tensor& members) const {
    return weights_.index_select(0, members);
  }

  /// Each layer's weight and then its bias, for forward(), from rows of weights.
  [[nodiscard]] std::vector<torch::Tensor> layers_of(const torch::Tensor& rows) const {
    const std::map<std::string, torch::Tensor> named = split(rows);
    std::vector<torch::Tensor> layers;
    for (const Layer& layer : architecture_.layers) {
      layers.push_back(
          named.at(layer.weight_name()).reshape({-1, layer.outputs, layer.inputs}).transpose(1, 2));
      layers.push_back(named.at(layer.bias_name()).unsqueeze(1));
    }
    return layers;
  }

  /// From [networks, positions, inputs] to [networks, positions, columns].
  static torch::Tensor forward(const std::vector<torch::Tensor>& layers, torch::Tensor values) {
    for (std::size_t i = 0; i < layers.size(); i += 2) {
      values = torch::baddbmm(layers[i + 1], i == 0 ? values : values.relu(), layers[i]);
    }
    return values;
  }

  /// One Adam step for each of these distinct members where `learns` is true. Each has its own
  /// rate and beta1, in a column.
  void update(const torch::Tensor& members, const torch::Tensor& learns,
              const torch::Tensor& gradients, const torch::Tensor& rates,
              const torch::Tensor& beta1s, const AdamSettings& adam) {
    const auto change = [&](torch::Tensor& all, auto next) {
      const torch::Tensor old = all.index_select(0, members);
      torch::Tensor updated = next(old);
      all.index_copy_(0, members, torch::where(learns.unsqueeze(1), updated, old));
      return updated;
    };
    const torch::Tensor steps = change(steps_, [](const auto& old) { return old + 1; });
    const auto corrected = [&](const torch::Tensor& moment, const auto& beta) {
      return moment / (1 - torch::pow(beta, steps)).to(torch::kFloat);
    };
    const torch::Tensor first = change(first_, [&](const auto& old) {
      return old.lerp(gradients, (1 - beta1s).to(torch::kFloat));
    });
    const torch::Tensor second = change(
        second_, [&](const auto& old) { return old.lerp(gradients.square(), 1 - adam.beta2); });
    change(weights_, [&](const auto& old) {
      return old.addcdiv(corrected(first, beta1s) * rates.to(torch::kFloat),
                         corrected(second, adam.beta2).sqrt() + adam.epsilon, -1);
    });
  }

  [[nodiscard]] NetworkState save(int member) const {
    return {.weights = unpack(weights_[member]),
            .optimiser = {.steps = steps_[member].item<std::int64_t>(),
                          .first_moments = unpack(first_[member]),
                          .second_moments = unpack(second_[member])}};
  }

  void load(int member, const NetworkState& state) {
    const OptimiserState& optimiser = state.optimiser;
    weights_[member].copy_(pack(state.weights));
    first_[member].copy_(pack(optimiser.steps == 0 ? layout_ : optimiser.first_moments));
    second_[member].copy_(pack(optimiser.steps == 0 ? layout_ : optimiser.second_moments));
    steps_[member].fill_(optimiser.steps);
  }

 private:
  [[nodiscard]] std::map<std::string, torch::Tensor> split(const torch::Tensor& rows) const {
    std::vector<std::int64_t> sizes;
    for (const auto& [name, tensor] : layout_) {
      sizes.push_back(std::ssize(tensor.values));
    }
    const std::vector<torch::Tensor> parts = rows.split_with_sizes(sizes, -1);
    std::map<std::string, torch::Tensor> named;
    for (const auto& [name, tensor] : layout_) {
      named.emplace(name, parts[named.size()]);
    }
    return named;
  }

  [[nodiscard]] Tensors unpack(const torch::Tensor& row) const {
    Tensors tensors;
    for (const auto& [name, part] : split(row.cpu())) {
      tensors[name] = from_torch(part.reshape(layout_.at(name).shape));
    }
    return tensors;
  }

  static torch::Tensor pack(const Tensors& tensors) {
    std::vector<float> row;
    for (const auto& [name, tensor] : tensors) {
      row.insert(row.end(), tensor.values.begin(), tensor.values.end());
    }
    return torch::tensor(row);
  }

  Architecture architecture_;
  Tensors layout_;  // zeros
  torch::Tensor weights_;
  torch::Tensor first_;
  torch::Tensor second_;
  torch::Tensor steps_;
};

}  // namespace c4
