#include "train/populations/birth.hpp"

namespace c4 {
namespace {

float& weight_at(Tensors& weights, std::size_t index) {
  auto tensor = weights.begin();
  for (; index >= tensor->second.values.size(); ++tensor) {
    index -= tensor->second.values.size();
  }
  return tensor->second.values[index];
}

}  // namespace

void cross(Tensors& weights, const Tensors& mate, const std::vector<Heritage>& crossover) {
  auto heritage = crossover.begin();
  for (auto& [name, tensor] : weights) {
    std::vector<float>& own = tensor.values;
    const std::vector<float>& other = mate.at(name).values;
    for (std::size_t i = 0; i < own.size(); ++i, ++heritage) {
      if (*heritage == Heritage::mean) {
        own[i] = (own[i] + other[i]) / 2;
      } else {
        own[i] = *heritage == Heritage::mate ? other[i] : own[i];
      }
    }
  }
}

void mutate(Tensors& weights, const std::vector<WeightChange>& mutation) {
  for (const auto [index, factor, shift] : mutation) {
    float& weight = weight_at(weights, index);
    weight = (weight * factor) + shift;
  }
}

}  // namespace c4
