#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "train/populations/population.hpp"
#include "train/saved_state.hpp"

namespace c4 {

/// Thrown when no member has sound weights and outputs any more.
struct Diverged : std::exception {
  explicit Diverged(const char* owner = "its", const char* remedy = "")
      : whose(owner), other_remedy(remedy) {}

  const char* whose;         ///< loss and weights, in the message
  const char* other_remedy;  ///< what to lower besides the learning rate
};

struct StepReport {
  std::uint64_t games = 0;
  std::uint64_t moves = 0;
  std::uint64_t evaluations = 0;  ///< positions put through a network, in play or in a lesson
  LossTally loss;                 ///< of the series in which it was finite
  bool has_bad_loss = false;      ///< in some series it was not

  static StepReport of(std::span<const SeriesResult> round) {
    StepReport report;
    for (const SeriesResult& series : round) {
      report.games += series.tally.games();
      report.moves += series.moves;
      report.evaluations += series.evaluations + series.loss.positions;
      if (std::isfinite(series.loss.sum)) {
        report.loss += series.loss;
      } else {
        report.has_bad_loss = true;
      }
    }
    return report;
  }
};

struct Champion {
  Tensors weights;
  std::uint64_t games = 0;  ///< that the whole population had played by these weights
  std::uint64_t cycle = 0;  ///< the last that had finished, or 0
  std::optional<Architecture> architecture;  ///< unless it is that of the members
};

/// A way to train a population. A step is a round of series, and a run can stop between any two.
/// Several steps may make a cycle, which is the trainer's own unit of progress.
class Trainer {
 public:
  virtual ~Trainer() = default;

  /// Both step() and champion() throw Diverged.
  virtual StepReport step() = 0;
  [[nodiscard]] virtual Champion champion() const = 0;

  /// Processor seconds that it has used on threads and in processes that are not the workers'.
  [[nodiscard]] virtual double cpu_seconds_elsewhere() const { return 0; }
  /// Seconds in step() that are no training time, less those outside it that are.
  [[nodiscard]] virtual double seconds_waited() const { return 0; }

  /// Scales its own learning rate, if it has one.
  virtual void set_rate_share(double /*share*/) {}

  /// All but the members. Random streams need no more than the counters that name them.
  [[nodiscard]] virtual SavedState save() const = 0;
  virtual void load(SavedState saved) = 0;

  /// How many it has finished.
  [[nodiscard]] virtual std::uint64_t cycles() const { return 0; }
  /// For the log: about the cycle that has just ended, or with no cycles, about the step.
  [[nodiscard]] virtual Json metrics() const { return Json::object(); }
  /// The contents of its own file, once it has any.
  [[nodiscard]] virtual Json file_contents() const { return {}; }
  /// What the user should know, if anything, in words that follow the arm's name.
  [[nodiscard]] virtual std::string warning() const { return ""; }
};

/// What a trainer asks of its population.
struct Workload {
  int members = 1;
  int spare_networks = 0;    ///< that follow the members, as opponents
  int scratch_networks = 0;  ///< after those: made anew in each step, and so in no checkpoint
  int series = 1;            ///< in a round
  int shared_series = 0;     ///< of those, that a member learns from besides its own
  int steps_in_a_cycle = 0;
  std::string_view learning_is_off_by;     ///< the key that keeps members from learning, if any
  bool plays_only_matches = false;         ///< so that a learner's training moves never come up
  bool has_own_rate = false;               ///< which `learner.decay` lowers
  bool may_sleep = false;                  ///< in a step, which then still counts as training
  std::vector<std::string> evolving_keys;  ///< in which members differ
};

/// How many cycles an arm finished, over the seeds of a run.
struct CyclesDone {
  std::string arm;
  const ConfigParts* config = nullptr;
  std::uint64_t least = 0;
  std::uint64_t most = 0;
};

struct CycleKind {
  std::string_view noun;           ///< names its rows in the log, and with an s, their count
  std::string_view if_unfinished;  ///< what a budget that ends before the first one means
  /// Why a verdict on these arms may mean little.
  std::vector<std::string> (*caveats)(std::span<const CyclesDone> arms) = nullptr;
};

/// The report plots this number of each step's metrics().
struct MetricPlot {
  std::string_view key;
  std::string_view title;
  std::string_view note;
};

struct TrainerKind {
  std::string_view name;  ///< also the section of its own keys
  KindKeys keys;
  std::string_view method;    ///< as in "5,000 games of evolution"
  std::string_view manner;    ///< as in "it does not train genetically"
  std::string_view champion;  ///< what its model is, as a sentence for the report
  std::string_view size_key;  ///< the key that sets the number of members
  std::string_view file;      ///< if it keeps NAME.json in an arm's folder, that name
  std::optional<CycleKind> cycle;
  std::vector<MetricPlot> plots;  ///< one with no key stands for all that the steps have logged
  /// If its members are not known by their places: their ids, from the fields that it saved.
  std::vector<std::uint64_t> (*member_ids)(const Json& saved) = nullptr;
  Workload (*workload)(const ConfigParts& config) = [](const ConfigParts&) { return Workload{}; };
  std::unique_ptr<Trainer> (*make)(Population& population, const ConfigParts& config, Rng rng);
};

}  // namespace c4
