#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "base/clocks.hpp"
#include "lab/study/jobs.hpp"

namespace c4 {

/// The jobs that one process has left to do, a stage at a time. Any thread may call.
class JobQueue {
 public:
  struct Turn {
    std::size_t number = 0;  ///< of the job, in this queue
    Job job;
    std::size_t stage = 0;
    bool is_first = true;  ///< in this process
  };

  /// `weight` is its length beside the others'.
  void add(Job job, std::size_t stage, double weight, double share_done);

  /// Of the jobs that nobody has in hand, the first of those that are furthest behind.
  std::optional<Turn> take();

  /// With no next stage, it leaves the queue. Returns whether its seed has now ended this stage.
  bool put_back(const Turn& turn, std::optional<std::size_t> next_stage);

  void note_progress(const Turn& turn, double share_done);

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] double weight_left() const;
  [[nodiscard]] double share_done() const;

  /// At the speed so far, once there is one.
  [[nodiscard]] std::optional<double> seconds_left() const;

 private:
  struct Entry {
    Turn next;
    double weight = 1;
    double share_done = 0;
    bool is_in_hand = false;
    bool is_over = false;
  };

  mutable std::recursive_mutex mutex_;
  std::vector<Entry> entries_;
  double weight_ = 0;
  double weight_trained_ = 0;  // since the start
  double start_ = wall_clock();
};

/// Where the lanes that share a card's batches wait for each other before each stretch of training.
/// Seeds that drifted apart would play in batches of different sizes, and so at different speeds.
class StartingLine {
 public:
  /// Unlike at a std::barrier, nobody waits for good for a lane that has failed.
  explicit StartingLine(int lanes, std::chrono::milliseconds patience = std::chrono::seconds(30))
      : lanes_(lanes), patience_(patience) {}

  void wait() {
    std::unique_lock lock(mutex_);
    const std::uint64_t start = starts_;
    if (++waiting_ >= lanes_ ||
        !started_.wait_for(lock, patience_, [&] { return starts_ != start; })) {
      let_go();
    }
  }

  /// For a lane that has no more work.
  void leave() {
    const std::scoped_lock lock(mutex_);
    if (waiting_ >= --lanes_) {
      let_go();
    }
  }

 private:
  void let_go() {
    waiting_ = 0;
    ++starts_;
    started_.notify_all();
  }

  int lanes_;
  std::chrono::milliseconds patience_;
  std::mutex mutex_;
  std::condition_variable started_;
  int waiting_ = 0;
  std::uint64_t starts_ = 0;
};

}  // namespace c4
