#pragma once

#include <memory>
#include <vector>

#include "base/workers.hpp"
#include "train/populations/population.hpp"

namespace c4 {

/// Members in this process's memory. Threads share the series of a round, or if it has only one,
/// its games and its lessons.
class HostPopulation final : public Population {
 public:
  /// Up to `games_in_step` games of a lesson step together on one thread. After a round, members
  /// also learn from the `shared_series` that follow their own in it.
  HostPopulation(std::vector<std::unique_ptr<Learner>> members, int series_games, int games_in_step,
                 Workers& workers, int shared_series = 0, ConfigParts config = {});

  [[nodiscard]] int size() const override { return static_cast<int>(members_.size()); }
  void interrupt_on(const std::atomic<bool>* flag) override { workers_.interrupt_on(flag); }
  [[nodiscard]] bool meets_outsiders() const override { return true; }
  std::vector<SeriesResult> play(std::span<const Pairing> round, Rng rng) override;
  void set_rate_share(double share) override;
  void set_values(int member, const LearnerValues& values) override {
    members_[member] = members_[member]->successor(with_values(config_, values));
  }
  [[nodiscard]] bool is_sound(int member) const override { return members_[member]->is_sound(); }
  [[nodiscard]] std::vector<Column> best_moves(int member,
                                               std::span<const Board> boards) const override {
    return moves_of(*members_[member]->match_player(0), boards);
  }
  [[nodiscard]] NetworkState save(int member) const override { return members_[member]->save(); }
  [[nodiscard]] Tensors weights(int member) const override { return members_[member]->weights(); }
  void load(int member, const NetworkState& state) override { members_[member]->load(state); }
  void make_copies(int original, std::span<const float> sizes,
                   std::span<const NoisyCopy> copies) override;

 private:
  using Games = std::vector<SeatedGame>;

  /// With sharing, appends its games to `kept`.
  SeriesResult play_series(const Pairing& pairing, Rng rng, Games& kept, Workers& own_workers);
  LossTally learn(int member, Traits traits, const Games& games, std::optional<Seat> seat,
                  Workers& own_workers);

  std::vector<std::unique_ptr<Learner>> members_;
  std::size_t series_games_;
  std::size_t games_in_step_;
  std::size_t shared_series_;
  Workers& workers_;
  ConfigParts config_;
};

}  // namespace c4
