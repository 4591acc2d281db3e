#pragma once

#include "lab/experiment/publisher.hpp"

namespace c4 {

/// Says how far a process's jobs have got: to the caller, and to `status` through progress.json.
class ProgressReporter {
 public:
  ProgressReporter(const Plan& plan, const HeldFolder& folder, JobQueue& queue,
                   Publisher& publisher, Context& context)
      : plan_(plan), folder_(folder), queue_(queue), publisher_(publisher), context_(context) {}

  void report();
  /// Says what had to wait for an arm to begin, and its trainer's first warning. It is for the
  /// thread that has the job in hand.
  void after_turn(const JobQueue::Entry& entry);

 private:
  void write_files(std::optional<double> seconds_left);
  [[nodiscard]] std::string speeds() const;
  /// Whether this has not yet been said of that arm.
  bool is_news(std::string_view what, std::size_t arm = 0);

  const Plan& plan_;
  const HeldFolder& folder_;
  JobQueue& queue_;
  Publisher& publisher_;
  Context& context_;
  Throttle files_{.least_pause = 1};
  std::set<std::pair<std::string_view, std::size_t>> said_;
};

}  // namespace c4
