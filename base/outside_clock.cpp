#include "base/outside_clock.hpp"

#include <mutex>
#include <set>

#include <pthread.h>
#include <sys/resource.h>

#include "base/clocks.hpp"

namespace c4 {
namespace {

struct LabThreads {
  std::mutex mutex;
  std::set<clockid_t> living;
  double seconds_of_ended = 0;
};

/// Never freed, since a thread may end after the program's statics have.
LabThreads& lab_threads() {
  static auto* const threads = new LabThreads;
  return *threads;
}

thread_local bool is_counted = false;

class LabThread {
 public:
  LabThread() {
    pthread_getcpuclockid(pthread_self(), &clock_);
    const std::scoped_lock lock(lab_threads().mutex);
    lab_threads().living.insert(clock_);
  }
  ~LabThread() {
    const std::scoped_lock lock(lab_threads().mutex);
    lab_threads().living.erase(clock_);
    lab_threads().seconds_of_ended += seconds_on(CLOCK_THREAD_CPUTIME_ID);
  }
  LabThread(const LabThread&) = delete;
  LabThread& operator=(const LabThread&) = delete;

 private:
  clockid_t clock_{};
};

}  // namespace

void count_thread_as_the_labs() {
  [[maybe_unused]] thread_local const LabThread counted;
  is_counted = true;
}

bool is_thread_the_labs() { return is_counted; }

double outside_clock() {
  const std::scoped_lock lock(lab_threads().mutex);
  double seconds = -lab_threads().seconds_of_ended;
  // First, since reading a thread's clock brings the process's up to date with it.
  for (const clockid_t clock : lab_threads().living) {
    seconds -= seconds_on(clock);
  }
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  for (const timeval& time : {children.ru_utime, children.ru_stime}) {
    seconds += static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) * 1e-6);
  }
  return seconds + seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

double process_clock(int process) {
  clockid_t clock{};
  return clock_getcpuclockid(process, &clock) == 0 ? seconds_on(clock) : 0;
}

}  // namespace c4
