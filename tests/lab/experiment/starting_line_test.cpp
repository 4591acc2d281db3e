#include <atomic>
#include <thread>

#include "lab/experiment/job_queue.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

TEST(StartingLine, NoLaneGetsAheadAndThoseThatLeaveHoldNobodyUp) {
  constexpr int lanes = 4;
  StartingLine line(lanes, std::chrono::hours(1));
  std::array<std::atomic<int>, lanes> arrivals{};
  const auto stretches_of = [](int lane) { return 10 * (lane + 1); };
  const auto run_lane = [&](int lane) {
    while (arrivals.at(lane) < stretches_of(lane)) {
      const int stretch = ++arrivals.at(lane);
      line.wait();
      for (int other = 0; other < lanes; ++other) {
        EXPECT_GE(arrivals.at(other), std::min(stretch, stretches_of(other)));
      }
    }
    line.leave();
  };
  std::array<std::jthread, lanes> threads;
  for (int lane = 0; lane < lanes; ++lane) {
    threads.at(lane) = std::jthread(run_lane, lane);
  }
}

}  // namespace
}  // namespace c4
