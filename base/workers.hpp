#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>

namespace c4 {

inline constexpr int max_threads = 256;

/// The thread count that was asked for; for 0, the cores that this process may use.
int threads_or_all_cores(int threads);

/// Thrown out of work that was told to stop.
struct Interrupted : std::exception {};

/// A share of the cores. The calling thread is one of them.
class Workers {
 public:
  explicit Workers(int threads, const std::atomic<bool>* interruption = nullptr);
  ~Workers();

  [[nodiscard]] int threads() const { return threads_; }

  /// Runs task(0) to task(count - 1), in any order, and rethrows what one of them throws.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& task);

  /// Cuts `count` items into batches of `size`, and runs task(start, length) for each.
  void for_each_batch(std::size_t count, std::size_t size,
                      const std::function<void(std::size_t, std::size_t)>& task) {
    for_each((count + size - 1) / size, [&](std::size_t batch) {
      const std::size_t length = std::min(size, count - (batch * size));
      task(batch * size, length);
      items_done_ += length;
    });
  }

  /// In all its batches so far. Any thread may ask.
  [[nodiscard]] std::size_t items_done() const { return items_done_; }

  /// Once this flag is set, no task starts and check_interruption() throws. Null for never.
  void interrupt_on(const std::atomic<bool>* flag) { interruption_ = flag; }
  /// The calling thread alone, under the same flag, for work inside a task.
  [[nodiscard]] Workers alone() const;
  void check_interruption() const {
    if (interruption_ != nullptr && *interruption_) {
      throw Interrupted();
    }
  }

  /// Processor seconds that the calling thread has used, and tasks on the other threads.
  [[nodiscard]] double cpu_clock() const;

 private:
  struct Arena;
  int threads_;
  const std::atomic<bool>* interruption_;
  std::unique_ptr<Arena> arena_;  // null for one thread
  std::atomic<double> helper_cpu_seconds_ = 0;
  std::atomic<std::size_t> items_done_ = 0;
};

}  // namespace c4
