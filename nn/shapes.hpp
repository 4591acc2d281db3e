#pragma once

#include <cstdint>
#include <vector>

#include "nn/architecture.hpp"

namespace c4 {

enum class NetworkKind : std::uint8_t { perceptron, residual, patterns };
inline constexpr Names<NetworkKind, 3> network_kind_names{{"perceptron", "residual", "patterns"}};

struct PatternShape {
  int groups = 24;
  int cells = 6;
  int width = 16;
};

/// A network as a config describes it.
struct NetworkShape {
  NetworkKind kind = NetworkKind::perceptron;
  Encoding inputs = Encoding::plain;
  std::vector<int> hidden{128, 128};  ///< not for residual; not empty
  int blocks = 2;                     ///< residual only
  int channels = 32;                  ///< residual only
  PatternShape patterns;
};

/// The outputs that a learner needs.
struct Heads {
  bool policy = true;
  bool value = false;
};

/// Throws InputError if the network would pass the limits.
Architecture build_architecture(const NetworkShape& shape, Heads heads = {});

}  // namespace c4
