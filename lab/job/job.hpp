#pragma once

#include "lab/job/comparison.hpp"
#include "lab/store/checkpoints.hpp"

namespace c4 {

/// Where a job goes on from.
struct ResumePoint {
  std::optional<Checkpoint> checkpoint;
  std::vector<Change> changes;  ///< from the config that the checkpoint was made under
};

/// Writes nothing. Throws InputError if the folder's job cannot go on under this config.
ResumePoint resume_point(const Config& config, const fs::path& folder, Context& context);

/// What a job gets from the run that it is part of.
struct Allotment {
  std::string label;  ///< for its messages
  int threads = 1;    ///< for its comparisons
  int training_threads = 1;
  std::vector<int> helpers;  ///< other ranks
  const Opponents* opponents = nullptr;
  Interval stage;  ///< it is compared at the end of each, whatever `compare.every` says
  std::function<void(const ArmSummary&, const fs::path& folder)> write_summary;
};

/// One arm with one seed. It trains, is measured and saves, and knows nothing of any other job.
class Job {
 public:
  /// Takes the folder's files back to its latest checkpoint, or to the start.
  Job(const Config& config, const HeldFolder& folder, Allotment allotment, Context& context);

  /// Trains for up to so many seconds, but only as far as its next comparison or checkpoint, which
  /// it then makes. Returns whether it has saved.
  bool advance(double seconds);

  /// Writes a checkpoint if there is anything new, and publishes.
  void save(RunStatus status);

  /// Writes its models and its summary.
  void publish(RunStatus status);

  /// Never replaces a model, and never throws over a failed write.
  void fail(const std::string& error);

  [[nodiscard]] const Arm& arm() const { return arm_; }
  [[nodiscard]] RunStatus status() const { return saved_.status; }
  /// Games and positions of the comparison in hand, or 0. Any thread may ask.
  [[nodiscard]] std::size_t items_compared() const;

 private:
  [[nodiscard]] bool has_passed(const Interval& interval, const Spent& since) const;
  [[nodiscard]] bool is_comparison_due() const;
  void write_checkpoint();
  bool compare(bool is_new);
  [[nodiscard]] std::uint64_t events() const;

  Allotment allotment_;
  Context& context_;
  Arm arm_;
  Workers match_workers_;
  std::atomic<std::size_t> items_before_ = SIZE_MAX;  // of the comparison in hand

  ArmSummary saved_;  // as its summary.json has it
  std::optional<ArmDiagnosis> diagnosis_;
  std::uint64_t comparisons_ = 0;
  std::optional<std::uint64_t> events_when_saved_;
};

}  // namespace c4
