#include <csignal>
#include <cstdlib>
#include <ctime>
#include <initializer_list>

#include "base/caller.hpp"
#include "cli/watcher.hpp"

namespace c4::cli {
namespace {

std::atomic<bool> stop_requested = false;
std::atomic<int> signal_received = SIGTERM;  // if it was another rank that stopped
std::atomic<std::time_t> requested_at = 0;

void request_stop(int signal) {
  // Wrappers pass one Ctrl-C on twice at once. A later one is the user's, and ends it unsaved.
  const std::time_t now = std::time(nullptr);
  if (!stop_requested) {
    requested_at = now;
  } else if (signal == SIGINT && now - requested_at > 1) {
    std::_Exit(128 + signal);
  }
  signal_received = signal;
  stop_requested = true;
}

}  // namespace

const std::atomic<bool>& stop_on_signals() {
  if (Caller::here() != nullptr) {
    return Caller::here()->stop;
  }
  // Schedulers warn of a time limit with the last three.
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU}) {
    static_cast<void>(std::signal(signal, request_stop));
  }
  // Under nohup, a hang-up is ignored and must stay so.
  if (std::signal(SIGHUP, request_stop) == SIG_IGN) {
    static_cast<void>(std::signal(SIGHUP, SIG_IGN));
  }
  return stop_requested;
}

const std::atomic<bool>& stop_run_on_signals() {
  if (Caller::here() == nullptr) {
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  }
  return stop_on_signals();
}

int stopped_exit_status() { return 128 + signal_received; }

}  // namespace c4::cli
