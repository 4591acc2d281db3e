#pragma once

#include <cmath>

#include "train/kernels/numbers.hpp"
#include "train/populations/entrant.hpp"

/// The kernels between the members' weights and the padded copies that a round computes with.
namespace c4::kernels {

/// One of a network's tensors, as a matrix.
struct Matrix {
  std::int64_t start = 0;  ///< among a member's weights
  int height = 0;
  int width = 0;
  int padded_height = 0;
  int padded_width = 0;

  [[nodiscard]] std::int64_t size() const { return std::int64_t{height} * width; }
  [[nodiscard]] std::int64_t padded_size() const {
    return std::int64_t{padded_height} * padded_width;
  }
};

/// A thread for each number of the copies.
struct CopyWeights {
  const Entrant* entrants = nullptr;
  Matrix matrix;
  Numbers copies;

  void operator()(std::int64_t thread) const {
    const float* weights = entrants[thread / matrix.padded_size()].numbers + matrix.start;
    const std::int64_t y = thread % matrix.padded_size() / matrix.padded_width;
    const std::int64_t x = thread % matrix.padded_width;
    copies.set(thread, y < matrix.height && x < matrix.width ? weights[(y * matrix.width) + x] : 0);
  }
};

/// Adam's constants for one step of one entrant, with the bias corrections folded in.
struct AdamFactors {
  float share = 0;  ///< of a position in the lesson; 0 if there is no step to take
  float beta1 = 0, beta2 = 0, gain1 = 0, gain2 = 0, epsilon = 0, step_size = 0, root_scale = 0;
};

/// A thread for each row. An empty lesson gives no step, and only the device knows which are empty.
struct BeginStep {
  const Entrant* entrants = nullptr;
  const double* positions = nullptr;  ///< in each row's lesson
  AdamFactors* factors = nullptr;

  void operator()(std::int64_t row) const {
    if (positions[row] == 0) {
      factors[row] = {};
      return;
    }
    const AdamSettings& adam = entrants[row].learner.adam;
    const std::int64_t step = ++*entrants[row].steps;
    factors[row] = {.share = static_cast<float>(1 / positions[row]),
                    .beta1 = static_cast<float>(adam.beta1),
                    .beta2 = static_cast<float>(adam.beta2),
                    .gain1 = static_cast<float>(1 - adam.beta1),
                    .gain2 = static_cast<float>(1 - adam.beta2),
                    .epsilon = static_cast<float>(adam.epsilon),
                    .step_size = static_cast<float>(adam.rate / (1 - power(adam.beta1, step))),
                    .root_scale = 1 / std::sqrt(static_cast<float>(1 - power(adam.beta2, step)))};
  }

 private:
  static double power(double base, std::int64_t exponent) {
    double result = 1;
    for (; exponent > 0; exponent /= 2, base *= base) {
      result *= exponent % 2 == 1 ? base : 1;
    }
    return result;
  }
};

/// Adam, with a thread for each row and weight.
struct TakeStep {
  const Entrant* entrants = nullptr;
  const AdamFactors* factors = nullptr;
  Matrix matrix;
  std::int64_t weight_count = 0;  ///< of a member
  Numbers gradients;              ///< of the summed loss, shaped as the copies
  bool is_table = false;

  void operator()(std::int64_t thread) const {
    const std::int64_t row = thread / matrix.size();
    const AdamFactors adam = factors[row];
    if (adam.share == 0) {
      return;
    }
    const std::int64_t index = thread % matrix.size();
    const float gradient = adam.share * gradients.get((row * matrix.padded_size()) +
                                                      (index / matrix.width * matrix.padded_width) +
                                                      (index % matrix.width));
    float* weight = entrants[row].numbers + matrix.start + index;
    const float first = (adam.beta1 * weight[weight_count]) + (adam.gain1 * gradient);
    const float second =
        (adam.beta2 * weight[2 * weight_count]) + (adam.gain2 * gradient * gradient);
    const float boost = is_table ? static_cast<float>(entrants[row].learner.adam.table_boost) : 1;
    weight[0] -=
        adam.step_size * boost * first / ((std::sqrt(second) * adam.root_scale) + adam.epsilon);
    weight[weight_count] = first;
    weight[2 * weight_count] = second;
  }
};

}  // namespace c4::kernels
