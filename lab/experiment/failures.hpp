#pragma once

#include "lab/experiment/summary.hpp"

namespace c4 {

/// What has gone wrong in a run so far, and whether it can go on. Any thread may call.
class Failures {
 public:
  Failures(const Plan& plan, const HeldFolder& folder, Context& context)
      : plan_(plan), folder_(folder), context_(context) {}

  /// Call it while handling the error. A study goes on without the job, and any other run stops.
  void add_job(JobId job, const std::exception& error);
  void add_jobs_of_another_rank(int count);
  /// For an error outside any job. Call it while handling that.
  void end_the_run();
  [[nodiscard]] bool has_any() const { return cause_ || failed_jobs_ > 0; }
  [[nodiscard]] int failed_jobs() const { return failed_jobs_; }

  /// Once all work has ended: the run's state if it has not finished, and the error to throw.
  [[nodiscard]] std::pair<RunState, std::exception_ptr> outcome() const;

 private:
  const Plan& plan_;
  const HeldFolder& folder_;
  Context& context_;
  std::atomic<int> failed_jobs_ = 0;
  std::once_flag has_cause_;
  std::exception_ptr cause_;  // of the first failure that ended the run
};

}  // namespace c4
