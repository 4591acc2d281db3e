#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "genetic/genetic_trainer.hpp"
#include "lab/config/budget.hpp"
#include "nn/shapes.hpp"
#include "train/backends.hpp"
#include "train/learner_settings.hpp"

namespace c4 {

enum class TrainerKind : std::uint8_t { normal, genetic };
inline constexpr Names<TrainerKind, 2> trainer_names{{"normal", "genetic"}};

/// Every config key, with its default. options.cpp gives each its name, range and help.
struct Config {
  std::string name = "run";
  std::uint64_t seed = 1;
  int seeds = 1;
  int threads = 0;
  std::string device = "auto";
  BackendKind backend = BackendKind::automatic;
  Budget budget;
  Interval checkpoint_every{.unit = Interval::Unit::seconds, .amount = 300};
  Interval compare_every{.unit = Interval::Unit::percent, .amount = 10};
  int compare_games = 2000;

  TrainerKind trainer = TrainerKind::normal;
  NetworkShape network;
  LearnerSettings learner;
  Decay decay;
  int series_games = 100;
  GeneticSettings genetic;

  [[nodiscard]] bool is_genetic() const { return trainer == TrainerKind::genetic; }
  [[nodiscard]] Architecture architecture() const {
    return build_architecture(network, learner.heads());
  }
  [[nodiscard]] int members() const { return is_genetic() ? genetic.population : 1; }
};

enum class RunKind : std::uint8_t { train, experiment };
inline constexpr Names<RunKind, 2> run_kind_names{{"train", "experiment"}};

struct ArmPlan {
  std::string name;
  Config config;

  [[nodiscard]] Rng rng() const { return Rng(config.seed).stream(name); }
};

/// A checked config, ready to run. A training run has one arm, named after its trainer.
struct Plan {
  RunKind kind = RunKind::train;
  Config base;
  std::vector<ArmPlan> arms;
};

}  // namespace c4
