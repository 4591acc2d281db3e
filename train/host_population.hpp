#pragma once

#include <memory>
#include <vector>

#include "base/workers.hpp"
#include "train/population.hpp"

namespace c4 {

/// Members in this process's memory. Threads share the series of a round, or if it has only one,
/// its games and its lessons.
class HostPopulation final : public Population {
 public:
  /// Up to `games_in_step` games of a lesson step together on one thread.
  HostPopulation(std::vector<std::unique_ptr<Learner>> members, int series_games, int games_in_step,
                 Workers& workers);

  [[nodiscard]] int size() const override { return static_cast<int>(members_.size()); }
  [[nodiscard]] std::size_t weight_count() const override;
  std::vector<SeriesResult> play(std::span<const Pairing> round, Rng rng) override;
  void set_rate_share(double share) override;
  void copy(int from, int to, bool with_optimiser) override;
  void mutate(int member, std::span<const WeightChange> changes) override;
  [[nodiscard]] bool is_sound(int member) const override { return members_[member]->is_sound(); }
  [[nodiscard]] NetworkState save(int member) const override { return members_[member]->save(); }
  void load(int member, const NetworkState& state) override { members_[member]->load(state); }

 private:
  SeriesResult play_series(Pairing pairing, Rng rng, Workers& own_workers);

  std::vector<std::unique_ptr<Learner>> members_;
  int series_games_;
  std::size_t games_in_step_;
  Workers& workers_;
};

}  // namespace c4
