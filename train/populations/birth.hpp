#pragma once

#include <cstdint>
#include <vector>

#include "nn/tensors.hpp"

/// How a child differs from its parent. Chance has had its say here and no weight has been read, so
/// a population can make the child wherever its members are. Weights are numbered through the
/// tensors in the order of their names.
namespace c4 {

/// Where a child's weight comes from.
enum class Heritage : std::uint8_t { parent, mate, mean };

/// A weight becomes weight * factor + shift.
struct WeightChange {
  std::int32_t index = 0;
  float factor = 1;
  float shift = 0;
};

struct Birth {
  int place = 0;  ///< the member that the child replaces
  int parent = 0;
  int mate = 0;
  std::vector<Heritage> crossover;     ///< for each weight; empty if there is one parent
  std::vector<WeightChange> mutation;  ///< of distinct weights, after the crossover
  bool inherits_optimiser = true;
};

void cross(Tensors& weights, const Tensors& mate, const std::vector<Heritage>& crossover);
void mutate(Tensors& weights, const std::vector<WeightChange>& mutation);

}  // namespace c4
