#pragma once

#include <cmath>
#include <numbers>

#include "engine/random.hpp"

namespace c4 {

/// Box and Muller's method. It needs a maths library, so it is not for kernels.
inline double standard_normal(Rng& rng) {
  const double radius = std::sqrt(-2 * std::log(1 - rng.uniform()));
  return radius * std::cos(2 * std::numbers::pi * rng.uniform());
}

}  // namespace c4
