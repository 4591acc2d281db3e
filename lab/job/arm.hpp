#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "base/clocks.hpp"
#include "lab/config/config.hpp"
#include "lab/job/placement.hpp"
#include "lab/store/held_folder.hpp"
#include "lab/store/metrics_log.hpp"
#include "lab/store/records.hpp"
#include "lab/store/results.hpp"
#include "nn/model_file.hpp"
#include "train/saved_state.hpp"

namespace c4 {

/// The arm's members, on its device, and spread over this rank and its helpers.
std::unique_ptr<Population> make_population(const ArmPlan& arm, const std::vector<int>& helpers,
                                            Workers& workers);

std::unique_ptr<Trainer> make_trainer(const ArmPlan& plan, Population& population);

/// One trainer, with its clocks and its folder.
class Arm {
 public:
  /// Its warnings and failures call it by `label`.
  Arm(const Config& config, std::string label, HeldFolder folder, int threads,
      const std::vector<int>& helpers);

  [[nodiscard]] const std::string& name() const { return plan_.name; }
  [[nodiscard]] const Config& config() const { return plan_.config; }
  [[nodiscard]] const HeldFolder& folder() const { return folder_; }
  [[nodiscard]] const Trainer& trainer() const { return *trainer_; }

  [[nodiscard]] std::optional<Cycles> cycles() const;

  /// Another thread may be in step() meanwhile.
  [[nodiscard]] Spent spent() const;
  [[nodiscard]] double share_used() const { return config().budget.share_used(spent()); }
  [[nodiscard]] bool is_finished() const { return share_used() >= 1; }

  /// Starts from a saved state, or else from nothing, and takes the folder's files back to that
  /// point. Returns false if some of its metrics were lost.
  bool open(std::optional<SavedState> saved);
  [[nodiscard]] SavedState save() const;

  /// A slow step is undone, and not finished, if `stop` is set meanwhile.
  void step(const std::atomic<bool>& stop);

  /// Throws if training has diverged.
  [[nodiscard]] Model champion() const;
  [[nodiscard]] const std::optional<Model>& first_champion() const { return first_champion_; }
  /// The champion of the comparison before, or the untrained one.
  [[nodiscard]] const Model& earlier_self() const { return earlier_self_; }
  [[nodiscard]] const Spent& spent_when_compared() const { return spent_when_compared_; }

  /// With `keep`, also logs the diagnosis and keeps the champion as a milestone.
  void note_comparison(const ArmDiagnosis& diagnosis, bool keep);

  /// Writes the champions and the trainer's own file.
  void publish() const;
  /// Brings a summary up to date with it, and with its latest diagnosis.
  void describe(ArmSummary& summary, const std::optional<ArmDiagnosis>& diagnosis) const;
  /// Empty if there is none.
  [[nodiscard]] std::string warning() const;

 private:
  [[nodiscard]] Model model_of(Champion champion) const;
  [[nodiscard]] SavedState save_training() const;
  void load_training(SavedState& saved);
  void timed_step();
  void publish_latest() const;

  void log(std::string_view event, const Json& fields) const;
  [[noreturn]] void fail_as_diverged(const Diverged& cause) const;

  ArmPlan plan_;
  std::string label_;
  HeldFolder folder_;
  Architecture architecture_;
  Placement placement_;
  Workers workers_;
  std::unique_ptr<Population> population_;
  std::unique_ptr<Trainer> trainer_;
  MetricsLog metrics_;

  mutable std::mutex spent_mutex_;
  Spent spent_;
  Spent spent_when_compared_;
  Spent fall_began_;  // the learning rate's latest

  LossTally unlogged_loss_;

  std::optional<Model> first_champion_;  // that of the first cycle

  Model earlier_self_;
  bool steps_are_slow_ = true;
  Throttle latest_champions_{.part = 0.01, .least_pause = 2, .next = wall_clock() + 2};
};

}  // namespace c4
