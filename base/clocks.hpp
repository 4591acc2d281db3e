#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <string>

namespace c4 {

/// Seconds on a clock that stands still while the machine sleeps.
inline double wall_clock() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) * 1e-9);
}

/// Processor seconds of threads that did this one's work while it waited.
inline thread_local double delegated_seconds = 0;

/// Processor seconds that the calling thread has used, with those.
inline double thread_clock() { return seconds_on(CLOCK_THREAD_CPUTIME_ID) + delegated_seconds; }

/// The local date and time so many seconds from now, in strftime's format.
inline std::string local_time(double seconds_ahead, const char* format) {
  const std::time_t moment = std::time(nullptr) + static_cast<std::time_t>(seconds_ahead);
  std::tm fields{};
  std::array<char, 64> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), format, localtime_r(&moment, &fields))};
}

/// Lets a chore take no more than a small part of the time.
struct Throttle {
  double part = 1;
  double least_pause = 0;
  double next = 0;

  /// Returns whether it was its turn.
  bool run(const auto& chore) {
    const double start = wall_clock();
    if (start < next) {
      return false;
    }
    chore();
    next = start + std::max(least_pause, (wall_clock() - start) / part);
    return true;
  }
};

}  // namespace c4
