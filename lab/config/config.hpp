#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/keys/config_parts.hpp"
#include "base/user_code.hpp"
#include "lab/config/budget.hpp"
#include "lab/trainers.hpp"
#include "nn/networks/networks.hpp"
#include "nn/networks/source.hpp"
#include "train/devices/backends.hpp"
#include "train/learners/learner_settings.hpp"
#include "train/user_trainer.hpp"

namespace c4 {

/// The trainer whose section the key is in, or null.
inline const TrainerKind* trainer_that_owns(std::string_view key) {
  return is_argument(key) ? &trainer_named(user_trainer_name)
                          : trainers().find(key.substr(0, key.find('.')));
}

inline constexpr std::int64_t largest_seed = 1'000'000'000'000'000;

/// The lab's own settings, with their defaults. Its parts are those of networks, learners and
/// trainers. lab_keys.cpp gives each its key, range and help.
struct Config : ConfigParts {
  std::string name = "run";
  std::optional<std::string> as_arm;
  BoardSize sides;  ///< its `connect` is not used
  int connect = standard_board.connect;
  std::uint64_t seed = 1;
  int seeds = 1;
  int threads = 0;
  std::string device = "auto";
  BackendKind backend = BackendKind::automatic;
  Precision precision = Precision::automatic;
  Budget budget;
  double budget_times = 1;
  std::vector<PastBudget> budget_history;
  Interval checkpoint_every{.unit = Interval::Unit::seconds, .amount = 300};
  int checkpoints_kept = 3;
  Interval compare_every{.unit = Interval::Unit::percent, .amount = 10};
  int compare_games = 2000;
  std::vector<std::string> against;

  std::string_view trainer = "normal";
  Decay decay;
  int series_games = 100;

  /// No key: an arm of the same experiment that `device: auto` keeps from a GPU, if there is one.
  std::string rival_on_the_cpu;

  [[nodiscard]] BoardSize board() const { return {sides.columns, sides.rows, connect}; }
  [[nodiscard]] const NetworkShape& network() const { return of<NetworkShape>(); }
  [[nodiscard]] const LearnerSettings& learner() const { return of<LearnerSettings>(); }
  [[nodiscard]] const TrainerKind& trainer_kind() const { return trainer_named(trainer); }
  /// As the key `trainer` takes it.
  [[nodiscard]] std::string trainer_name() const {
    return of<UserTrainerSettings>().name.value_or(std::string(trainer));
  }
  [[nodiscard]] Workload workload() const { return trainer_kind().workload(*this); }
  [[nodiscard]] Architecture architecture() const {
    return architecture_of(*this, learner().heads());
  }
  [[nodiscard]] Footprint footprint() const {
    return learners().at(learner().kind).footprint(*this);
  }
  [[nodiscard]] Budget own_budget() const { return budget.times(budget_times); }
  [[nodiscard]] int members() const { return workload().members; }
  [[nodiscard]] int saved_networks() const { return members() + workload().spare_networks; }
  [[nodiscard]] int networks() const { return saved_networks() + workload().scratch_networks; }
  /// In a round, between two updates.
  [[nodiscard]] std::int64_t games_at_once() const {
    return std::int64_t{workload().series} *
           (learner().update == UpdateAfter::game ? 1 : series_games);
  }
  /// The most that the networks are asked about in one step of those games.
  [[nodiscard]] std::int64_t positions_at_once() const {
    return games_at_once() * (learner().looks_ahead() ? column_count : 1);
  }
  [[nodiscard]] PopulationSettings population(Device on) const {
    return {.architecture = architecture(),
            .members = networks(),
            .series_games = series_games,
            .shared_series = workload().shared_series,
            .learner = learner(),
            .config = *this,

            .device = on};
  }
};

enum class RunKind : std::uint8_t { train, experiment };
inline constexpr Names<RunKind, 2> run_kind_names{{"train", "experiment"}};

struct ArmPlan {
  std::string name;
  Config config;

  [[nodiscard]] Rng rng() const { return Rng(config.seed).stream(name); }
};

inline bool has_arm(std::span<const ArmPlan> arms, const std::string& name) {
  return contains(arms, name, &ArmPlan::name);
}

/// A checked config, ready to run. A training run has one arm, by default named after its trainer.
struct Plan {
  RunKind kind = RunKind::train;
  Config base;
  std::vector<ArmPlan> arms;

  /// Whether `compare.against` means an arm by this name, and not another player.
  [[nodiscard]] bool has_rival(const std::string& name) const {
    return kind == RunKind::experiment && has_arm(arms, name);
  }
  /// Any experiment but one seed of two arms on one budget. It trains like any other run, but has a
  /// folder for each seed, is told in tables, and outlives a job that fails.
  [[nodiscard]] bool is_study() const {
    return base.seeds > 1 || arms.size() > 2 || std::ranges::any_of(arms, [](const ArmPlan& arm) {
             return arm.config.budget_times != 1;
           });
  }
};

inline Plan training_plan(const Config& config) {
  const std::string trainer = bare_name(function_of(config.trainer_name()));
  return {.base = config, .arms = {{config.as_arm.value_or(trainer), config}}};
}

}  // namespace c4
