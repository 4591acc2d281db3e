#include "lab/run/side_by_side.hpp"

#include <atomic>
#include <chrono>
#include <future>
#include <vector>

namespace c4 {

void step_side_by_side(std::size_t jobs, int lanes,
                       const std::function<bool(std::size_t job)>& step,
                       const std::function<void()>& tick) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  const auto stopping_all_on_failure = [&](const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      failed = true;
      throw;
    }
  };
  const auto lane = [&] {
    for (std::size_t job = next++; job < jobs; job = next++) {
      while (!failed && step(job)) {
      }
    }
  };
  std::vector<std::future<void>> running(lanes);
  for (std::future<void>& task : running) {
    task = std::async(std::launch::async, stopping_all_on_failure, lane);
  }
  for (std::future<void>& task : running) {
    do {
      stopping_all_on_failure(tick);
    } while (task.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready);
    task.get();
  }
}

}  // namespace c4
