#include "vision/lighting.hpp"

#include <opencv2/imgproc.hpp>

#include "base/lists.hpp"

namespace c4::vision {
namespace {

/// Blue, green and red, out of 1.
cv::Vec3d channels_of(const Colour& colour) {
  cv::Mat3b pixel(1, 1, colour.lab());
  cv::cvtColor(pixel, pixel, cv::COLOR_Lab2BGR);
  return cv::Vec3d(pixel(0)) / 255;
}

}  // namespace

Lighting Lighting::at(const Colour& seen, const Colour& elsewhere) {
  const cv::Vec3d there = channels_of(seen);
  const cv::Vec3d usual = channels_of(elsewhere);
  // Least squares over the channels, with a pull towards no change.
  cv::Matx22d normal = cv::Matx22d::diag({0.003, 0.05});
  cv::Vec2d moments;
  for (int channel = 0; channel < 3; ++channel) {
    const cv::Vec2d slope(usual[channel], 1);
    const double weight = there[channel] > 0.97 ? 0.05 : 1;  // it may be cut off at white
    normal += weight * slope * slope.t();
    moments += weight * slope * (there[channel] - usual[channel]);
  }
  const cv::Vec2d change = normal.solve(moments, cv::DECOMP_LU);
  return {.gain = std::clamp(1 + change[0], 0.3, 3.0), .glare = change[1]};
}

std::vector<Colour> relit(const Colour& colour, const Lighting& from,
                          std::span<const Lighting> to) {
  const cv::Vec3d usual = (channels_of(colour) - cv::Vec3d::all(from.glare)) / from.gain;
  std::vector<cv::Vec3b> pixels = c4::mapped(to, [&](const Lighting& light) {
    return cv::Vec3b(((usual * light.gain) + cv::Vec3d::all(light.glare)) * 255);
  });
  cv::Mat3b row(1, static_cast<int>(pixels.size()), pixels.data());
  cv::cvtColor(row, row, cv::COLOR_BGR2Lab);
  return c4::mapped(row, Colour::of);
}

}  // namespace c4::vision
