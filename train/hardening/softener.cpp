#include "train/hardening/softener.hpp"

#include <array>

namespace c4 {
namespace {

constexpr std::string_view softener_name = "softener";
constexpr float knee = 3;
constexpr float slope_past_the_knee = 0.1F;

/// Gives relu(sign * logit - start), which counts `share` times.
struct SoftUnit {
  float sign, start, share;
};
constexpr std::array<SoftUnit, 4> soft_units{{{1, 0, 1},
                                              {-1, 0, -1},
                                              {1, knee, slope_past_the_knee - 1},
                                              {-1, knee, 1 - slope_past_the_knee}}};

}  // namespace

Model with_softener(Model model) {
  std::vector<Layer>& layers = model.architecture.layers;
  Layer head = layers.back();
  Layer& softener = layers.back();
  softener.name = softener_name;
  softener.outputs = soft_units.size();
  softener.activation = Activation::relu;
  head.inputs = soft_units.size();
  head.source = layers.size() - 1;

  Tensor weight{.shape = softener.weight_shape()};
  Tensor bias{.shape = {softener.outputs}};
  Tensor shares{.shape = head.weight_shape()};
  for (const auto& [sign, start, share] : soft_units) {
    for (const float old : model.weights.at(head.weight_name()).values) {
      weight.values.push_back(sign * old);
    }
    bias.values.push_back((sign * model.weights.at(head.bias_name()).values[0]) - start);
    shares.values.push_back(share);
  }
  model.weights[softener.weight_name()] = weight;
  model.weights[softener.bias_name()] = bias;
  model.weights[head.weight_name()] = shares;
  model.weights[head.bias_name()].values = {0};
  model.architecture.value = layers.size();
  layers.push_back(head);
  return model;
}

Model without_softener(Model model) {
  Model plain = model;
  std::vector<Layer>& layers = plain.architecture.layers;
  if (layers.size() < 3 || layers[layers.size() - 2].name != softener_name) {
    return model;
  }
  const Layer softener = layers[layers.size() - 2];
  layers.erase(layers.end() - 2);
  Layer& head = layers.back();
  head.inputs = softener.inputs;
  head.source = softener.source;
  plain.architecture.value = layers.size() - 1;
  // The first unit gives the logit itself.
  for (const auto& [from, to, shape] :
       {std::tuple(softener.weight_name(), head.weight_name(), head.weight_shape()),
        std::tuple(softener.bias_name(), head.bias_name(), std::vector<std::int64_t>{1})}) {
    std::vector<float> values = plain.weights.extract(from).mapped().values;
    values.resize(shape.back());
    plain.weights[to] = {.shape = shape, .values = values};
  }
  // Further training turns a softener into a layer like any other.
  return with_softener(plain) == model ? plain : model;
}

}  // namespace c4
