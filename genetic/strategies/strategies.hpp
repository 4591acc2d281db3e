#pragma once

#include <optional>
#include <string>

#include "train/trainer.hpp"

namespace c4 {

enum class Rivals : std::uint8_t { twin, pool };
inline constexpr Names<Rivals, 2> rival_names{{"twin", "pool"}};

struct StrategySettings {
  int pairs = 32;
  double noise = 0.45;  ///< as a share of each tensor's size
  double rate = 0.1;    ///< as a share of its size at the start
  double momentum = 0.6;
  double haste = 1;
  Rivals opponents = Rivals::twin;
  int pool_size = 4;
  int pool_every = 25;
  int opening_plies = 4;
  double explore = 0.45;
  double pool_explore = 0.5;
  std::optional<std::string> layer;

  [[nodiscard]] int networks_in_pool() const { return opponents == Rivals::pool ? pool_size : 0; }
  [[nodiscard]] MatchRules rules() const {
    return {.opening_plies = opening_plies,
            .explore_of_a = explore,
            .explore_of_b = opponents == Rivals::pool ? pool_explore : explore};
  }
  [[nodiscard]] bool evolves(std::string_view tensor) const {
    return !layer || tensor == *layer || tensor.starts_with(*layer + '.');
  }
};

/// From -0.5 for the lowest score to 0.5 for the highest. Equal scores share the mean of their
/// ranks.
std::vector<float> centred_ranks(std::span<const double> scores);

/// Evolution strategies. Each step tries pairs of copies of one network, the centre, which differ
/// from it by the same noise with opposite signs. The centre then moves towards the copies that did
/// better. It is member 0; the pool of its earlier selves follows it, and then the copies.
class StrategiesTrainer final : public Trainer {
 public:
  StrategiesTrainer(Population& population, StrategySettings settings, Rng rng);

  StepReport step() override;
  void set_rate_share(double share) override { rate_share_ = share; }
  [[nodiscard]] Champion champion() const override;
  [[nodiscard]] SavedState save() const override;
  void load(SavedState saved) override;
  [[nodiscard]] Json metrics() const override;

 private:
  [[nodiscard]] int first_copy() const { return 1 + settings_.networks_in_pool(); }
  [[nodiscard]] std::vector<NoisyCopy> draw_copies(Rng rng) const;
  /// Sets each copy's score.
  StepReport try_copies(Rng rng);
  void move_towards_winners(Tensors& weights, std::span<const NoisyCopy> copies);

  Population& population_;
  StrategySettings settings_;
  Rng rng_;
  std::vector<float> first_sizes_;  // of the tensors, which scale their rates
  double rate_share_ = 1;
  std::uint64_t steps_ = 0;
  std::uint64_t games_ = 0;
  Tensors adam_;  // its two moments, each over all the weights
  std::vector<double> scores_;
};

}  // namespace c4
