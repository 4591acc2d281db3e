#pragma once

#include "lab/estimate/disk.hpp"

namespace c4 {

/// What a whole run or study will take, in one process on this machine as it is now.
struct Estimate {
  double seconds = 0;
  DiskUse disk;
  double memory_bytes = 0;
};

/// Tries each arm out for a moment. Writes nothing.
Estimate estimate(const Plan& plan);

std::string describe(const Estimate& estimate);

}  // namespace c4
