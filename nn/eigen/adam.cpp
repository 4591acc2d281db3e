#include "nn/eigen/adam.hpp"

#include <cmath>

#include "nn/eigen/registers.hpp"

namespace c4::eigen {

AdamStep::AdamStep(const AdamSettings& adam, std::int64_t step)
    : beta1_(static_cast<float>(adam.beta1)),
      beta2_(static_cast<float>(adam.beta2)),
      gain1_(static_cast<float>(1 - adam.beta1)),
      gain2_(static_cast<float>(1 - adam.beta2)) {
  const double root = std::sqrt(1 - std::pow(adam.beta2, step));
  epsilon_ = static_cast<float>(adam.epsilon * root);
  step_size_ = static_cast<float>(adam.rate * root / (1 - std::pow(adam.beta1, step)));
}

void AdamStep::apply(const Slice& slice) const {
  const auto all = [](float number) { return simd::Set(floats, number); };
  const Register beta1 = all(beta1_);
  const Register beta2 = all(beta2_);
  const Register gain1 = all(gain1_);
  const Register gain2 = all(gain2_);
  const Register epsilon = all(epsilon_);
  const Register step_size = all(step_size_ * slice.boost);
  const Slice own = slice;
  const auto move = [&](Index at, auto get, auto put) __attribute__((always_inline)) {
    const Register gradient = get(own.gradient + at);
    const Register first = simd::MulAdd(beta1, get(own.first + at), gain1 * gradient);
    const Register second = simd::MulAdd(beta2, get(own.second + at), gain2 * gradient * gradient);
    const Register weight = get(own.weight + at);
    put(first, own.first + at);
    put(second, own.second + at);
    // A division would wait for the unit that takes the root. Newton's step mends the estimate.
    const Register divisor = simd::Sqrt(second) + epsilon;
    const Register inverse = simd::ApproximateReciprocal(divisor);
    const Register rough = first * inverse;
    const Register quotient = simd::MulAdd(simd::NegMulAdd(rough, divisor, first), inverse, rough);
    put(simd::NegMulAdd(step_size, quotient, weight), own.weight + at);
  };
  Index at = 0;
  for (; at + lanes <= own.size; at += lanes) {
    move(at, load, [](Register value, float* to) { simd::StoreU(value, floats, to); });
  }
  if (const Index rest = own.size - at; rest > 0) {
    move(
        at, [=](const float* from) { return simd::LoadN(floats, from, rest); },
        [=](Register value, float* to) { simd::StoreN(value, floats, to, rest); });
  }
}

}  // namespace c4::eigen
