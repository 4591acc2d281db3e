#pragma once

#include <cmath>

namespace c4 {

/// PUCT's bonus for trying one of a node's moves. It grows with the move's prior and with the
/// node's visits, and shrinks with the move's own.
class Puct {
 public:
  Puct(float exploration, int node_visits)
      : scale_(exploration * std::sqrt(static_cast<float>(1 + node_visits))) {}

  [[nodiscard]] float bonus(float prior, int visits) const {
    return scale_ * prior / static_cast<float>(1 + visits);
  }

 private:
  float scale_;
};

}  // namespace c4
