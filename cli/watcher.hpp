#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "base/workers.hpp"
#include "lab/output/console.hpp"

namespace c4::cli {

/// From now on, Ctrl-C, SIGTERM, a scheduler's warning and a closed terminal set this flag and
/// leave the process running.
const std::atomic<bool>& stop_on_signals();

/// The same for work that must also outlive the reader of its log.
const std::atomic<bool>& stop_run_on_signals();

/// 128 plus the number of the signal that set the flag.
int stopped_exit_status();

/// While it lives, a command shows its progress. On Ctrl-C or another signal it hands over what it
/// has and exits, without waiting for the work in hand, since one move can take minutes.
class Watcher {
 public:
  struct Task {
    std::string items;  ///< what it counts, in the plural
    std::size_t total = 0;
    std::function<std::size_t()> done;
    std::function<void()> hand_over = [] {};  ///< prints and saves what has been kept
  };

  explicit Watcher(Task task);

  /// Adds to the total.
  void expect(std::size_t more) {
    keep([&] { task_.total += more; });
  }

  /// Adds to what is handed over, or prints. No two of these, nor a hand-over, run at once.
  void keep(const std::function<void()>& change);

 private:
  void watch(const std::stop_token& has_ended);
  [[noreturn]] void stop();

  Task task_;
  const std::atomic<bool>* is_stopped_;  // null under a Caller, who interrupts the workers
  Console console_;
  std::timed_mutex mutex_;
  std::jthread thread_;  // last, so that it ends first
};

/// Counts the items that the workers do from now on.
inline std::function<std::size_t()> counter(const Workers& workers) {
  return [&workers, before = workers.items_done()] { return workers.items_done() - before; };
}

}  // namespace c4::cli
