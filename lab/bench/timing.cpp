#include "base/clocks.hpp"
#include "lab/bench/parts.hpp"
#include "nn/eigen/backend.hpp"

namespace c4 {

std::vector<Timing> time_in_turns(const std::vector<Work>& works, double seconds) {
  std::vector<Timing> timings(works.size());
  do {
    for (std::size_t i = 0; i < works.size(); ++i) {
      const std::uint64_t made = multiply_adds_on_this_thread();
      const double start = wall_clock();
      timings[i].units += static_cast<double>(works[i]());
      timings[i].seconds += wall_clock() - start;
      timings[i].multiply_adds += static_cast<double>(multiply_adds_on_this_thread() - made);
      timings[i].calls += 1;
    }
  } while (timings.back().seconds < seconds);
  return timings;
}

}  // namespace c4
