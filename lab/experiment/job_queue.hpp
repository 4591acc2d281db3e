#pragma once

#include <condition_variable>

#include "lab/config/jobs.hpp"
#include "lab/experiment/schedule.hpp"
#include "lab/job/job.hpp"

namespace c4 {

/// The jobs that one process has left to do. Any thread may call.
class JobQueue {
 public:
  struct Entry {
    JobId id;
    Budget budget;
    Spent spent;
    std::unique_ptr<Job> job;  ///< while it is open
    bool is_open = false;      ///< or about to be
    bool is_in_hand = false;
    bool is_over = false;
  };

  JobQueue(const Schedule& schedule, Interval stage, std::vector<Entry> entries)
      : schedule_(schedule), stage_(stage), entries_(std::move(entries)) {}

  /// Of the jobs in the earliest stage that nobody has in hand: the first closed one if there is
  /// room and `may_open`, or else the first seed's open one that is furthest behind. Null if none.
  Entry* take(bool may_open);

  /// Whether an open job has ended its stage, and should make room for one that has not.
  [[nodiscard]] bool must_yield(const Entry& entry) const;

  /// Whether no job of its seed is in an earlier stage, or in any stage if this one is over.
  [[nodiscard]] bool is_last_of_its_seed(const Entry& entry) const;

  /// For all that reads or changes the entries.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> lock() const {
    return std::unique_lock(mutex_);
  }
  [[nodiscard]] std::span<Entry> entries() { return entries_; }
  [[nodiscard]] int stage_of(const Entry& entry) const;
  [[nodiscard]] double share_done() const;

  /// Of training, at each arm's speed so far. Empty while that depends on a speed not yet measured.
  [[nodiscard]] std::optional<double> seconds_left() const;

 private:
  Schedule schedule_;
  Interval stage_;
  mutable std::recursive_mutex mutex_;
  std::vector<Entry> entries_;
};

/// Where the threads whose jobs share a card's batches wait for each other before each stretch of
/// training. Seeds that drifted apart would play in batches of different sizes, and so at different
/// speeds.
class StartingLine {
 public:
  /// Unlike at a std::barrier, nobody waits for good for a thread that has failed.
  explicit StartingLine(int threads, std::chrono::milliseconds patience = std::chrono::seconds(30))
      : threads_(threads), patience_(patience) {}

  void wait() {
    std::unique_lock lock(mutex_);
    const std::uint64_t start = starts_;
    if (++waiting_ >= threads_ ||
        !started_.wait_for(lock, patience_, [&] { return starts_ != start; })) {
      let_go();
    }
  }

  /// For a thread that has no more work.
  void leave() {
    const std::scoped_lock lock(mutex_);
    if (waiting_ >= --threads_) {
      let_go();
    }
  }

 private:
  void let_go() {
    waiting_ = 0;
    ++starts_;
    started_.notify_all();
  }

  int threads_;
  std::chrono::milliseconds patience_;
  std::mutex mutex_;
  std::condition_variable started_;
  int waiting_ = 0;
  std::uint64_t starts_ = 0;
};

}  // namespace c4
