#pragma once

#include <span>
#include <vector>

#include "vision/colour.hpp"

namespace c4::vision {

/// How the light at one place differs from the board's usual light.
struct Lighting {
  double gain = 1;
  double glare = 0;  ///< white that is added, out of 1

  /// From how the frame looks there and elsewhere. In a grey frame, gain and glare look the same.
  static Lighting at(const Colour& seen, const Colour& elsewhere);
};

/// How something that has this colour in one light looks in each of the others.
std::vector<Colour> relit(const Colour& colour, const Lighting& from, std::span<const Lighting> to);

inline Colour relit(const Colour& colour, const Lighting& from, const Lighting& to) {
  return relit(colour, from, {&to, 1}).front();
}

}  // namespace c4::vision
