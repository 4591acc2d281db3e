#include "vision/densities.hpp"

#include <numbers>

#include "vision/lighting.hpp"

namespace c4::vision {
namespace {

/// Student's t in three dimensions.
double colour_density(const Colour& seen, const Colour& usual, double freedom) {
  const Tolerance tolerance = Tolerance::around(usual);
  return 0.07 / (tolerance.light * tolerance.vividness * tolerance.hue) *
         std::pow(1 + (unlikeness(seen, usual) / freedom), -(freedom + 3) / 2);
}

double vividness(const Look& look) {
  return std::max(look.middle.vividness(), look.rim.vividness());
}

std::vector<Colour> shades_of(const Colour& frame) {
  constexpr std::array<Lighting, 5> lights{{{0.3}, {0.45}, {0.65}, {1}, {1.4}}};
  return relit(frame, {}, lights);
}

}  // namespace

// Middle and rim are mostly one colour, so together they count once.
double density(const Look& seen, const Look& usual, double freedom) {
  return std::sqrt(colour_density(seen.middle, usual.middle, freedom) *
                   colour_density(seen.rim, usual.rim, freedom));
}

double room_density(const Look& look) {
  constexpr double scale = 22;
  constexpr double range_of_light = 2;
  return std::pow(1 + std::pow(vividness(look) / scale, 2), -2) /
         (std::numbers::pi * scale * scale * range_of_light);
}

double plastic_density(const Look& look, const Colour& frame, double freedom) {
  const std::vector<Colour> shades = shades_of(frame);
  double sum = 0;
  for (const Colour& shade : shades) {
    sum += density(look, {.middle = shade, .rim = shade}, freedom);
  }
  return sum / static_cast<double>(shades.size());
}

double disc_appeal(const Look& look, const Colour& frame) {
  const auto is_its_colour = [&](const Colour& shade) {
    return shade.vividness() > 25 && unlikeness(look.rim, shade) < 4;
  };
  if (std::ranges::any_of(shades_of(frame), is_its_colour)) {
    return 0;  // no maker gives discs the colour of the frame
  }
  const double blackness = std::clamp((3.8 - look.rim.light) / 0.3, 0.0, 1.0);
  return std::clamp((vividness(look) - 20) / 35, 0.6 * blackness, 1.0);
}

double disc_colour_density(const Look& look, double appeal) {
  // There are few blacks, so each is common.
  return 8e-5 * (0.02 + appeal) * (look.is_dark() ? 5 : 1);
}

double shape_odds(const Look& one, const Look& other) {
  const double apart = static_cast<double>((one.shape ^ other.shape).count()) / Look::shape_places;
  return 25 * std::pow(1 + std::pow(apart / 0.15, 2), -4);
}

double patch_distance(const Look& one, const Look& other, double more_light_on_one) {
  constexpr double most = 28;
  const std::size_t shared = std::min(one.patch.size(), other.patch.size());
  double sum = most * static_cast<double>(Look::patch_places - shared);
  for (std::size_t i = 0; i < shared; ++i) {
    Colour lit = other.patch[i];
    lit.light += more_light_on_one;
    sum += std::min({most, unlikeness(one.patch[i], lit), unlikeness(lit, one.patch[i])});
  }
  return sum / Look::patch_places;
}

}  // namespace c4::vision
