#pragma once

#include "arena/grading/diagnosis.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/config/changes.hpp"

/// What a job finds out, and keeps. records.hpp has it as JSON.
namespace c4 {

/// The item with this `name`, or null.
auto* find_named(auto& items, std::string_view name) {
  const auto found =
      std::ranges::find_if(items, [&](const auto& item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

struct ArmSpent {
  std::string name;
  Spent spent;
};

/// How many of its own units of progress a trainer has finished.
struct Cycles {
  std::string_view noun;
  std::uint64_t count = 0;
};

inline std::string plural(std::string_view noun) { return fmt::format("{}s", noun); }

struct NamedMatch {
  ArmPair pair;
  MatchResult result;
  std::vector<ArmSpent> arms;         ///< by then; empty if `b` is no arm
  std::optional<bool> b_looks_ahead;  ///< if it is no arm, but is a network
};

/// Against the champion that the same arm had after so many games.
struct EarlierMatch {
  std::uint64_t after_games = 0;
  Tally tally;
};

/// An arm's champion at a comparison.
struct ArmDiagnosis : Diagnosis {
  MatchResult against_earlier_self;
  std::optional<MatchResult> against_first_champion;
  std::optional<Cycles> cycles;
  std::vector<EarlierMatch> against_earlier_champions;
  std::vector<NamedMatch> against;  ///< players that are no arms
};

/// A change on resume, and when it came.
struct NotedChange : Change {
  std::vector<ArmSpent> arms;
};

/// `interrupted` is never written: it is a run that says `running` with no process behind it. Only
/// a job or a seed is `waiting`, for its turn.
enum class RunStatus : std::uint8_t { running, finished, stopped, failed, interrupted, waiting };
inline constexpr Names<RunStatus, 6> run_status_names{
    {"running", "finished", "stopped", "failed", "interrupted", "waiting"}};

/// How a run, a seed or a job stands.
struct RunState {
  RunStatus status = RunStatus::waiting;
  std::string error;
};

/// A row of an arm's log.
struct DiagnosisRow {
  Spent spent;
  ArmDiagnosis diagnosis;
};

struct Moment {
  std::uint64_t games = 0;
  double share_used = 0;
};

/// One arm in one seed, which is to say a job.
struct ArmSummary : RunState {
  std::string name;
  Spent spent;
  std::string id;                         ///< tells its checkpoints from another run's
  std::optional<std::string> checkpoint;  ///< the latest
  std::vector<std::string> warnings;
  std::vector<NotedChange> changes;
  std::string trainer;
  std::string learner;
  std::string device;
  std::string backend;
  std::string precision;
  std::string model;  ///< its champion's file, from the summary's folder
  std::optional<Cycles> cycles;
  double share_used = 0;
  std::optional<ArmDiagnosis> diagnosis;  ///< the latest
  std::optional<Moment> diagnosed_after;  ///< what it had spent by then

  [[nodiscard]] fs::path folder() const { return fs::path(model).parent_path(); }
  [[nodiscard]] bool looks_ahead() const {
    return learners().find(learner) != nullptr && !learners().at(learner).heads.policy;
  }
  [[nodiscard]] bool is_on_gpu() const { return !device.empty() && device != "cpu"; }
  [[nodiscard]] std::uint64_t count_of(std::string_view noun) const {
    return cycles && cycles->noun == noun ? cycles->count : 0;
  }
  [[nodiscard]] std::uint64_t cycles_when_compared() const {
    return diagnosis->cycles.value_or(cycles.value_or(Cycles{})).count;
  }
  /// As it was at an earlier comparison.
  [[nodiscard]] ArmSummary at(const DiagnosisRow& row) const {
    ArmSummary earlier = *this;
    earlier.spent = row.spent;
    earlier.diagnosis = row.diagnosis;
    earlier.diagnosed_after.reset();
    if (cycles) {
      earlier.cycles->count = row.diagnosis.cycles.value_or(Cycles{}).count;
    }
    return earlier;
  }
};

/// In the `error` of a job that failed for that reason.
inline constexpr std::string_view has_diverged_words = " has diverged: ";

/// What a live run or job says between its saves, in progress.json.
struct LiveProgress {
  std::optional<double> seconds_left;
  std::optional<Spent> spent;  ///< of a job
};

}  // namespace c4
