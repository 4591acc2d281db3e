#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include <opencv2/core.hpp>

namespace c4::vision {

/// Lab, scaled so that more or less light changes only `light`.
struct Colour {
  double light = 0;  ///< log(L + 16): from 2.8 for black to 4.8 for white
  double a = 0;
  double b = 0;

  static Colour of(cv::Vec3b lab) {
    const double level = (lab[0] / 2.55) + 16;
    const double scale = 100 / std::max(level, 35.0);  // in the dark, hue is mostly noise
    return {std::log(level), (lab[1] - 128) * scale, (lab[2] - 128) * scale};
  }

  [[nodiscard]] cv::Vec3b lab() const {
    const double level = std::exp(light);
    const double scale = std::max(level, 35.0) / 100;
    return cv::Vec3d((level - 16) * 2.55, (a * scale) + 128, (b * scale) + 128);
  }

  /// About 15 for a beige table, and 50 to 130 for coloured plastic.
  [[nodiscard]] double vividness() const { return std::sqrt((a * a) + (b * b)); }
  /// In degrees: red is near 35, yellow 95, green 140 and blue -75.
  [[nodiscard]] double hue() const { return std::atan2(b, a) * 180 / std::numbers::pi; }
};

/// How one surface varies over a picture: shade changes its light, and glare its vividness.
struct Tolerance {
  double light = 0;
  double vividness = 0;
  double hue = 0;

  static Tolerance around(const Colour& colour) {
    const double vividness = colour.vividness();
    return {.light = 0.13, .vividness = 4 + (0.15 * vividness), .hue = 4 + (0.07 * vividness)};
  }
};

/// The square of the distance, in the tolerances around `usual`.
inline double unlikeness(const Colour& seen, const Colour& usual, double weight_of_light = 1) {
  const Tolerance tolerance = Tolerance::around(usual);
  const double a = seen.a - usual.a;
  const double b = seen.b - usual.b;
  const double along = ((a * usual.a) + (b * usual.b)) / std::max(usual.vividness(), 1e-6);
  const double light = (seen.light - usual.light) / tolerance.light;
  return (weight_of_light * light * light) +
         (along * along / (tolerance.vividness * tolerance.vividness)) +
         (((a * a) + (b * b) - (along * along)) / (tolerance.hue * tolerance.hue));
}

/// Whether they could be one surface, of which one is in shadow.
inline bool is_same_surface(const Colour& seen, const Colour& usual) {
  return unlikeness(seen, usual, 0.3) < 7;
}

/// Of each part. There must be at least one.
inline Colour median(std::span<const Colour> colours) {
  std::vector<double> values(colours.size());
  const auto of = [&](double Colour::* part) {
    std::ranges::transform(colours, values.begin(), part);
    const auto middle = values.begin() + (std::ssize(values) / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
  };
  return {of(&Colour::light), of(&Colour::a), of(&Colour::b)};
}

}  // namespace c4::vision
