#include "lab/commands/watcher.hpp"

#include <condition_variable>

#include "base/clocks.hpp"

namespace c4 {

using namespace std::chrono_literals;

Watcher::Watcher(Context& context, Task task)
    : context_(context),
      task_(std::move(task)),
      thread_([this](const std::stop_token& has_ended) { watch(has_ended); }) {
  context.expect_stop(/*saves=*/false);
}

void Watcher::watch(const std::stop_token& has_ended) {
  const double start = wall_clock();
  std::mutex sleeping;
  std::unique_lock sleep(sleeping);
  std::condition_variable_any alarm;
  while (!alarm.wait_for(sleep, has_ended, 100ms, [&] { return has_ended.stop_requested(); })) {
    if (context_.owns_process && context_.stop) {
      hand_over();
    }
    const double seconds = wall_clock() - start;
    const std::size_t done = task_.done();
    if (const std::unique_lock lock(mutex_, 50ms); lock && seconds > 1 && done < task_.total) {
      const double share = static_cast<double>(done) / static_cast<double>(task_.total);
      context_.handle(
          Progress{share, done > 0 ? std::optional((seconds / share) - seconds) : std::nullopt,
                   fmt::format("{} of {} {} in {}", with_commas(done), with_commas(task_.total),
                               task_.items, rough_duration(seconds))});
    }
  }
}

void Watcher::hand_over() {
  context_.expect_stop(/*saves=*/true);
  Reply reply;
  // The lock stays taken if nobody reads the output, and then nothing can be shown.
  if (mutex_.try_lock_for(5s)) {
    context_.say(fmt::format("Stopped after {} of {} {}.", with_commas(task_.done()),
                             with_commas(task_.total), task_.items));
    try {
      reply = task_.so_far();
    } catch (const std::exception&) {
      reply.outcome.failure = std::current_exception();
    }
  }
  reply.outcome.is_stopped = true;
  context_.handle(Abandoned{reply});
}

}  // namespace c4
