#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace c4 {

/// Does a piece of work, and returns how many moves, games or nodes that was.
using Work = std::function<std::uint64_t()>;

struct Timing {
  double calls = 0;
  double units = 0;
  double seconds = 0;
  double multiply_adds = 0;  ///< of networks, on the calling thread

  [[nodiscard]] double per_second() const { return units / seconds; }
  [[nodiscard]] double seconds_per_call() const { return seconds / calls; }
};

/// Calls each equally often and in turn, so that all meet the same machine, until the last has had
/// so many seconds.
std::vector<Timing> time_in_turns(const std::vector<Work>& works, double seconds);

}  // namespace c4
