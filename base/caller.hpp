#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace c4 {

/// The warnings and notes that a command has shown, for its result to repeat.
struct Remarks {
  std::mutex mutex;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

/// A program that runs a command within its own process, as Python does. The command then leaves
/// that process's signals and standard streams alone, and never ends it.
struct Caller {
  std::atomic<bool> stop = false;
  bool can_redraw = false;
  std::function<void(std::string_view)> show;  ///< progress and warnings, from any thread
  std::string answer;                          ///< in place of standard output
  Remarks remarks;

  /// Of the command that this thread has begun, or null.
  static Caller*& here() {
    thread_local Caller* caller = nullptr;
    return caller;
  }
};

}  // namespace c4
