#include "base/workers.hpp"

#include <future>
#include <thread>
#include <vector>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "base/clocks.hpp"
#include "base/outside_clock.hpp"

namespace c4 {

int threads_or_all_cores(int threads) {
  return threads > 0 ? threads : std::min(tbb::info::default_concurrency(), max_threads);
}

struct Workers::Arena {
  // Without this, oneTBB gives no more threads than cores, whatever was asked for.
  tbb::global_control ceiling{tbb::global_control::max_allowed_parallelism, max_threads};
  tbb::task_arena threads;

  explicit Arena(int count) : threads(count) {}

  template <class Task>
  void run(std::size_t count, const Task& task) {
#ifdef __SANITIZE_THREAD__
    // The sanitizer cannot see how oneTBB's library orders tasks, so it checks them on plain
    // threads.
    std::atomic<std::size_t> next = 0;
    const auto take_tasks = [&] {
      for (std::size_t i = 0; (i = next.fetch_add(1, std::memory_order_relaxed)) < count;) {
        task(i);
      }
    };
    std::vector<std::future<void>> helpers(threads.max_concurrency() - 1);
    std::ranges::generate(helpers, [&] { return std::async(std::launch::async, take_tasks); });
    take_tasks();
    std::ranges::for_each(helpers, &std::future<void>::get);
#else
    threads.execute(
        [&] { tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner()); });
#endif
  }
};

Workers::Workers(int threads, const std::atomic<bool>* interruption)
    : threads_(threads),
      interruption_(interruption),
      arena_(threads > 1 ? std::make_unique<Arena>(threads) : nullptr) {}

Workers::~Workers() = default;

Workers Workers::alone() const { return Workers(1, interruption_); }

double Workers::cpu_clock() const { return thread_clock() + helper_cpu_seconds_; }

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& task) {
  if (!arena_ || count <= 1) {
    for (std::size_t index = 0; index < count; ++index) {
      check_interruption();
      task(index);
    }
    return;
  }
  const auto timed_task = [&, caller = std::this_thread::get_id()](std::size_t index) {
    check_interruption();
    if (std::this_thread::get_id() == caller) {
      task(index);
      return;
    }
    count_thread_as_the_labs();
    const double start = thread_clock();
    task(index);
    helper_cpu_seconds_ += thread_clock() - start;
  };
  arena_->run(count, timed_task);
}

}  // namespace c4
