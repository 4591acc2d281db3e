#include "arena/ratings/quantiles.hpp"

#include <cmath>

#include <unsupported/Eigen/SpecialFunctions>

namespace c4 {

double normal_reach(double miss) { return -Eigen::numext::ndtri(miss / 2); }

double student_reach(double miss, double freedom) {
  // Both tails beyond t hold I(x; freedom / 2, 1 / 2), where x = freedom / (freedom + t^2).
  double low = 0;
  double high = 1;
  for (int halving = 0; halving < 60; ++halving) {
    const double x = (low + high) / 2;
    (Eigen::numext::betainc(freedom / 2, 0.5, x) < miss ? low : high) = x;
  }
  return std::sqrt(freedom * ((1 / high) - 1));
}

}  // namespace c4
