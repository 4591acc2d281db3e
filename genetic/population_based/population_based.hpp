#pragma once

#include <cmath>

#include "genetic/family.hpp"
#include "train/trainer.hpp"

namespace c4 {

struct PopulationBasedSettings {
  int population = 5;
  std::vector<std::string> evolve{"learner.rate"};
  double spread = 50;
  double factor = 1.25;
  int rounds = 50;
  double replace = 0.25;
  bool pool_games = true;
  int average = 1;
  int opening_plies = 8;
  double explore = 0.2;

  [[nodiscard]] int replaced() const {
    return replace == 0
               ? 0
               : std::clamp(static_cast<int>(std::lround(replace * population)), 1, population / 2);
  }
  [[nodiscard]] int steps_in_a_generation() const { return rounds + round_count(population); }
};

/// The value after a change by `factor`, within the key's range. A share changes by its odds, so
/// that one near 1 moves as finely as one near 0. A whole number moves by at least 1.
double scaled_value(double value, double factor, const NumberRange& range);

/// Population based training. In a generation each member plays itself for some rounds, and then
/// all meet in a round robin of matches. The worst become copies of the best, with changed values
/// of some learner keys. A step is one round.
class PopulationBasedTrainer final : public Trainer {
 public:
  /// `start` has the config's value of each key that evolves.
  PopulationBasedTrainer(Population& population, PopulationBasedSettings settings,
                         const LearnerValues& start, Rng rng);

  StepReport step() override;
  /// The last round robin's winner, or the mean of its best, as they are now.
  [[nodiscard]] Champion champion() const override;
  [[nodiscard]] SavedState save() const override;
  void load(SavedState saved) override;

  [[nodiscard]] std::uint64_t cycles() const override { return family_.generations(); }
  [[nodiscard]] Json metrics() const override { return family_.metrics(population_); }
  [[nodiscard]] Json file_contents() const override { return family_.file_contents(); }
  [[nodiscard]] std::string warning() const override { return family_.warning(); }

 private:
  StepReport train_a_round(Rng rng);
  StepReport play_matches(Rng rng);
  [[nodiscard]] Ranking ranking(std::span<const std::uint64_t> points) const;
  [[nodiscard]] Tensors mean_of_best(const Ranking& ranked) const;
  void finish_generation();
  void give_values();

  Population& population_;
  PopulationBasedSettings settings_;
  Rng rng_;
  Family family_;
  int round_ = 0;
  std::uint64_t games_ = 0;
  std::vector<std::uint64_t> wins_;
  std::vector<std::uint64_t> points_;       // 2 for a win and 1 for a draw
  std::vector<std::uint64_t> last_points_;  // in the generation before
};

}  // namespace c4
