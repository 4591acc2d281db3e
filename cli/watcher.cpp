#include "cli/watcher.hpp"

#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>

#include "base/clocks.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

namespace c4::cli {

using namespace std::chrono_literals;

Watcher::Watcher(Task task)
    : task_(std::move(task)),
      is_stopped_(Caller::here() != nullptr ? nullptr : &stop_on_signals()),
      thread_([this](const std::stop_token& has_ended) { watch(has_ended); }) {}

void Watcher::keep(const std::function<void()>& change) {
  const std::scoped_lock lock(mutex_);
  console_.clear_status();
  change();
}

void Watcher::watch(const std::stop_token& has_ended) {
  const double start = wall_clock();
  std::mutex sleeping;
  std::unique_lock sleep(sleeping);
  std::condition_variable_any alarm;
  while (!alarm.wait_for(sleep, has_ended, 100ms, [&] { return has_ended.stop_requested(); })) {
    if (is_stopped_ != nullptr && *is_stopped_) {
      stop();
    }
    const double seconds = wall_clock() - start;
    const std::size_t done = task_.done();
    if (const std::unique_lock lock(mutex_, 50ms); lock && seconds > 1 && done < task_.total) {
      const double share = static_cast<double>(done) / static_cast<double>(task_.total);
      console_.status(fmt::format(
          "{} | {} of {} {} in {}",
          progress_text(share,
                        done > 0 ? std::optional((seconds / share) - seconds) : std::nullopt),
          with_commas(done), with_commas(task_.total), task_.items, rough_duration(seconds)));
    }
  }
}

void Watcher::stop() {
  // Ctrl-C also ends a `tee` that reads the output, and the files must still be saved.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  // The lock stays taken if nobody reads the output.
  if (mutex_.try_lock_for(5s)) {
    console_.say(fmt::format("Stopped after {} of {} {}.", with_commas(task_.done()),
                             with_commas(task_.total), task_.items));
    try {
      task_.hand_over();
    } catch (const std::exception& error) {
      console_.say(fmt::format("c4lab: {}", error.what()));
    }
    static_cast<void>(std::fflush(stdout));
  }
  std::_Exit(stopped_exit_status());
}

}  // namespace c4::cli
