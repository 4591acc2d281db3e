#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "train/populations/entrant.hpp"
#include "train/populations/population.hpp"

namespace c4 {

/// A card's queue of rounds, which threads of several populations join. It runs one batch at a
/// time, and a batch takes all the rounds that are alike. That is how a study's seeds fill a card.
class SharedRounds {
 public:
  struct Round {
    const PopulationSettings* settings = nullptr;
    int seats = 1;
    std::span<const Entrant> entrants;
  };
  using Play = std::function<std::vector<SeriesResult>(std::span<const Entrant>)>;

  /// A batch waits up to `patience` for those who were in the last one to come back.
  explicit SharedRounds(std::chrono::milliseconds patience = std::chrono::milliseconds(20))
      : patience_(patience) {}

  /// What a population's own thread's clocks get wrong, summed over its rounds.
  struct Times {
    double waited = 0;         ///< while its batch was not running
    double cpu_elsewhere = 0;  ///< of the threads that ran its batches
  };

  /// Returns this round's results, which may come from another thread's `play`.
  std::vector<SeriesResult> play(const Round& round, const Play& play, Times& times);

 private:
  struct Request {
    Round round;
    bool is_done = false;
    std::vector<SeriesResult> results;
    std::exception_ptr failure;
    double seconds = 0;
    double cpu_elsewhere = 0;
  };

  void lead(const Request& own, const Play& play, std::unique_lock<std::mutex>& lock);
  [[nodiscard]] std::vector<Request*> like(const Request& request) const;

  std::chrono::milliseconds patience_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Request*> queue_;  // the first is leading
  std::size_t expected_ = 0;     // in the queue, once everyone is back
};

}  // namespace c4
