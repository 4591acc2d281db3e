// All operations by name, with the formulas that only users' modules need.

#include <numbers>

#include <unsupported/Eigen/SpecialFunctions>

#include "engine/softmax.hpp"
#include "nn/eigen/elementwise.hpp"

namespace c4::eigen {
namespace {

constexpr Block nought{};

Block magnitude(const Block& x) { return x < 0 ? -x : x; }
Block step_at_zero(const Block& x) { return x > 0 ? nought + 1 : nought; }
Block clamped(const Block& x, float low, float high) {
  const Block raised = x < low ? nought + low : x;
  return raised > high ? nought + high : raised;
}
Block log_of(const Block& x) {
  return by_eigen(x, [](const auto& all) { return all.log(); });
}
Block sine(const Block& x) {
  return by_eigen(x, [](const auto& all) { return all.sin(); });
}
Block cosine(const Block& x) {
  return by_eigen(x, [](const auto& all) { return all.cos(); });
}
Block root(const Block& x) {
  return by_eigen(x, [](const auto& all) { return all.sqrt(); });
}
Block erf_of(const Block& x) {
  return by_eigen(x, [](const auto& all) { return all.erf(); });
}

Block sigmoid(const Block& x) {
  const Block small = exponential(-magnitude(x));
  return (x < 0 ? small : nought + 1) / (1 + small);
}
Block softplus(const Block& x) {
  return (x < 0 ? nought : x) +
         by_eigen(exponential(-magnitude(x)), [](const auto& all) { return all.log1p(); });
}

/// The standard normal distribution's share below x, and its density.
Block normal_share(const Block& x) {
  return 0.5F + (0.5F * erf_of(x * (std::numbers::sqrt2_v<float> / 2)));
}
constexpr float normal_peak = std::numbers::inv_sqrtpi_v<float> / std::numbers::sqrt2_v<float>;
Block normal_density(const Block& x) { return normal_peak * exponential(-0.5F * x * x); }

/// GELU's usual approximation puts a tanh of this in place of the error function.
constexpr float cubic = 0.044715F;
Block gelu_cubic(const Block& x) { return 2 * normal_peak * x * (1 + (cubic * x * x)); }

/// tanh(softplus(x)), which is n / (n + 2) for n = e^x (e^x + 2).
Block mish_gate(const Block& x) {
  const Block power = exponential(x > 20 ? nought + 20 : x);
  const Block n = power * (power + 2);
  return n / (n + 2);
}

/// For a function that is x times a share, which is a half at zero.
Block share_of(const At& at) { return magnitude(at.x) < 1e-10F ? nought + 0.5F : at.y / at.x; }

using Catalogue = std::map<std::string_view, Operation>;

Catalogue activations() {
  return {
      {"relu", function([](const At& at) { return at.x < 0 ? nought : at.x; },
                        [](const At& at) { return step_at_zero(at.x); })},
      {"leaky_relu",
       function([](const At& at) { return at.x > 0 ? at.x : at.x * at.numbers[0]; },
                [](const At& at) { return at.x > 0 ? nought + 1 : nought + at.numbers[0]; })},
      {"clamp", function([](const At& at) { return clamped(at.x, at.numbers[0], at.numbers[1]); },
                         [](const At& at) { return at.x == at.y ? nought + 1 : nought; })},
      // The numbers are PyTorch's alpha, scale and input scale.
      {"elu", function(
                  [](const At& at) {
                    const auto [alpha, scale, rate] = at.numbers;
                    return scale * (at.x > 0 ? at.x : alpha * (exponential(at.x * rate) - 1));
                  },
                  [](const At& at) {
                    const auto [alpha, scale, rate] = at.numbers;
                    return at.x > 0 ? nought + scale : rate * (at.y + (alpha * scale));
                  })},
      {"sigmoid", function([](const At& at) { return sigmoid(at.x); },
                           [](const At& at) { return at.y * (1 - at.y); })},
      {"silu", function([](const At& at) { return at.x * sigmoid(at.x); },
                        [](const At& at) { return at.y + (share_of(at) * (1 - at.y)); })},
      {"softplus", function([](const At& at) { return softplus(at.x); },
                            [](const At& at) { return sigmoid(at.x); })},
      {"gelu", function([](const At& at) { return at.x * normal_share(at.x); },
                        [](const At& at) { return share_of(at) + (at.x * normal_density(at.x)); })},
      {"gelu_tanh",
       function([](const At& at) { return 0.5F * at.x * (1 + tanh_of(gelu_cubic(at.x))); },
                [](const At& at) {
                  const Block tanh = tanh_of(gelu_cubic(at.x));
                  const Block rise = normal_peak * (1 + (3 * cubic * at.x * at.x));
                  return (0.5F * (1 + tanh)) + (at.x * rise * (1 - (tanh * tanh)));
                })},
      {"mish", function([](const At& at) { return at.x * mish_gate(at.x); },
                        [](const At& at) {
                          const Block gate = mish_gate(at.x);
                          return gate + (at.x * sigmoid(at.x) * (1 - (gate * gate)));
                        })},
      {"hardswish",
       function([](const At& at) { return at.x * clamped(at.x + 3, 0, 6) * (1.0F / 6); },
                [](const At& at) {
                  return magnitude(at.x) < 3 ? (at.x * (1.0F / 3)) + 0.5F : step_at_zero(at.x);
                })},
  };
}

Catalogue other_functions() {
  return {
      {"abs", function([](const At& at) { return magnitude(at.x); },
                       [](const At& at) { return step_at_zero(at.x) - step_at_zero(-at.x); })},
      {"exp",
       function(
           [](const At& at) { return by_eigen(at.x, [](const auto& all) { return all.exp(); }); },
           [](const At& at) { return at.y; })},
      {"log",
       function([](const At& at) { return log_of(at.x); }, [](const At& at) { return 1 / at.x; })},
      // No slope at zero, as PyTorch has it for a length or a standard deviation.
      {"sqrt", function([](const At& at) { return root(at.x); },
                        [](const At& at) { return at.y == 0 ? nought : 0.5F / at.y; })},
      {"erf", function([](const At& at) { return erf_of(at.x); },
                       [](const At& at) {
                         return 2 * std::numbers::inv_sqrtpi_v<float> * exponential(-at.x * at.x);
                       })},
      {"sin", function([](const At& at) { return sine(at.x); },
                       [](const At& at) { return cosine(at.x); })},
      {"cos", function([](const At& at) { return cosine(at.x); },
                       [](const At& at) { return -sine(at.x); })},
      {"floor",
       function(
           [](const At& at) { return by_eigen(at.x, [](const auto& all) { return all.floor(); }); },
           [](const At& /*at*/) { return nought; })},
  };
}

/// Gives 1 or 0, and passes no error on.
constexpr Operation comparison(auto holds) {
  Operation operation = arithmetic(holds, holds, holds);
  operation.backward = nullptr;
  return operation;
}

Catalogue pairs() {
  return {
      {"sub", arithmetic([](Pair p) { return p.x - p.y; }, [](Pair p) { return p.error; },
                         [](Pair p) { return -p.error; })},
      {"mul", arithmetic([](Pair p) { return p.x * p.y; }, [](Pair p) { return p.error * p.y; },
                         [](Pair p) { return p.error * p.x; })},
      {"div", arithmetic([](Pair p) { return p.x / p.y; }, [](Pair p) { return p.error / p.y; },
                         [](Pair p) { return -p.error * p.x / p.y / p.y; })},
      {"prelu", arithmetic([](Pair p) { return p.x * (p.x > 0 ? 1 : p.y); },
                           [](Pair p) { return p.error * (p.x > 0 ? 1 : p.y); },
                           [](Pair p) { return p.error * (p.x > 0 ? 0 : p.x); })},
      // x where y is not zero, and zero elsewhere, even if x is infinite there.
      {"keep",
       arithmetic([](Pair p) { return p.y != 0 ? p.x : 0; },
                  [](Pair p) { return p.y != 0 ? p.error : 0; }, [](Pair /*p*/) { return 0.0F; })},
      {"gt", comparison([](Pair p) { return p.x > p.y ? 1.0F : 0; })},
      {"lt", comparison([](Pair p) { return p.x < p.y ? 1.0F : 0; })},
      {"eq", comparison([](Pair p) { return p.x == p.y ? 1.0F : 0; })},
  };
}

}  // namespace

const Operation& operation_named(std::string_view name) {
  static const Catalogue all = [] {
    Catalogue found{{"board_inputs", board_inputs},
                    {"input_layer", input_layer},
                    {"dense", dense},
                    {"narrow_dense", narrow_dense},
                    {"convolution", convolution},
                    {"matrix_products", matrix_products},
                    {"gather", gather},
                    {"chance", chance},
                    {"tanh", hyperbolic_tangent},
                    {"add", addition},
                    {"sum", row_sums},
                    {"amax", row_maxima},
                    {"softmax", row_softmax},
                    {"layer_norm", layer_norm},
                    {"batch_norm", batch_norm},
                    {"frozen_batch_norm", frozen_batch_norm}};
    found.merge(activations());
    found.merge(other_functions());
    found.merge(pairs());
    return found;
  }();
  return all.at(name);
}

}  // namespace c4::eigen
