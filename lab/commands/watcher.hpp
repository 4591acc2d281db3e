#pragma once

#include <thread>

#include "lab/commands/command.hpp"

namespace c4 {

/// While it lives, a command tells its progress. If the caller owns the process and asks for a
/// stop, it hands over what the command has, without waiting, since one move can take minutes.
class Watcher {
 public:
  struct Task {
    std::string items;  ///< what it counts, in the plural
    std::size_t total = 0;
    std::function<std::size_t()> done;
    std::function<Reply()> so_far = [] { return Reply(); };  ///< also saves what has been kept
  };

  Watcher(Context& context, Task task);

  /// Adds to the total.
  void expect(std::size_t more) {
    keep([&] { task_.total += more; });
  }

  /// Adds to what is handed over. No two of these, nor a hand-over, run at once.
  void keep(const std::function<void()>& change) {
    const std::scoped_lock lock(mutex_);
    change();
  }

 private:
  void watch(const std::stop_token& has_ended);
  void hand_over();

  Context& context_;
  Task task_;
  std::timed_mutex mutex_;
  std::jthread thread_;  // last, so that it ends first
};

/// Counts the items that the workers do from now on.
inline std::function<std::size_t()> counter(const Workers& workers) {
  return [&workers, before = workers.items_done()] { return workers.items_done() - before; };
}

}  // namespace c4
