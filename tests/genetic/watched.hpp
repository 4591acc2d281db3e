#pragma once

#include "genetic/algorithm/genetic_trainer.hpp"
#include "nn/eigen/backend.hpp"
#include "nn/networks/networks.hpp"
#include "tests/support/helpers.hpp"
#include "train/learners/learner.hpp"
#include "train/populations/host_population.hpp"

namespace c4 {

/// A real population that notes who won, and what each member was after the latest round.
class Watched final : public Population {
 public:
  explicit Watched(int size, int shared_series = 0)
      : wins(size), inner_(members(size), 50, 50, workers_, shared_series) {}

  std::vector<SeriesResult> play(std::span<const Pairing> round, Rng rng) override {
    std::vector<SeriesResult> results = inner_.play(round, rng);
    for (std::size_t i = 0; i < round.size(); ++i) {
      wins[round[i].a] += results[i].tally.wins;
      wins[round[i].b] += results[i].tally.losses;
    }
    latest_round.assign(round.begin(), round.end());
    after_round.clear();
    for (int member = 0; member < size(); ++member) {
      after_round.push_back(save(member));
    }
    return results;
  }
  [[nodiscard]] int size() const override { return inner_.size(); }
  void set_rate_share(double share) override { inner_.set_rate_share(share); }
  void set_values(int member, const LearnerValues& values) override {
    inner_.set_values(member, values);
  }
  [[nodiscard]] bool is_sound(int member) const override { return inner_.is_sound(member); }
  [[nodiscard]] std::vector<Column> best_moves(int member,
                                               std::span<const Board> boards) const override {
    return inner_.best_moves(member, boards);
  }
  [[nodiscard]] NetworkState save(int member) const override { return inner_.save(member); }
  void load(int member, const NetworkState& state) override { inner_.load(member, state); }
  void make_copies(int original, std::span<const float> sizes,
                   std::span<const NoisyCopy> copies) override {
    inner_.make_copies(original, sizes, copies);
  }

  std::vector<std::uint64_t> wins;
  std::vector<Pairing> latest_round;
  std::vector<NetworkState> after_round;

 private:
  static std::vector<std::unique_ptr<Learner>> members(int size) {
    const Architecture architecture = build_architecture({.hidden = {32}});
    std::vector<std::unique_ptr<Learner>> all(size);
    for (int i = 0; i < size; ++i) {
      all[i] =
          make_learner(make_eigen_network(architecture, initial_weights(architecture, Rng(i))), {});
    }
    return all;
  }

  Workers workers_{1};
  HostPopulation inner_;
};

inline GenerationReport play_generation(GeneticTrainer& trainer, Watched& population) {
  std::ranges::fill(population.wins, 0);
  for (const std::uint64_t before = trainer.cycles(); trainer.cycles() == before;) {
    trainer.step();
  }
  return trainer.latest_generation();
}

}  // namespace c4
