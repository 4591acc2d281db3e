#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "genetic/genetic_trainer.hpp"
#include "genetic/round_robin.hpp"
#include "genetic/selection.hpp"
#include "nn/eigen/backend.hpp"
#include "nn/shapes.hpp"
#include "tests/support/helpers.hpp"
#include "train/host_population.hpp"
#include "train/last_move.hpp"

namespace c4 {
namespace {

/// A real population that notes who won, and what each member was after the latest round.
class Watched final : public Population {
 public:
  explicit Watched(int size) : wins(size), inner_(members(size), 50, 50, workers_) {}

  std::vector<SeriesResult> play(std::span<const Pairing> round, Rng rng) override {
    std::vector<SeriesResult> results = inner_.play(round, rng);
    for (std::size_t i = 0; i < round.size(); ++i) {
      wins[round[i].a] += results[i].tally.wins;
      wins[round[i].b] += results[i].tally.losses;
    }
    after_round.clear();
    for (int member = 0; member < size(); ++member) {
      after_round.push_back(save(member));
    }
    return results;
  }
  [[nodiscard]] int size() const override { return inner_.size(); }
  [[nodiscard]] std::size_t weight_count() const override { return inner_.weight_count(); }
  void set_rate_share(double share) override { inner_.set_rate_share(share); }
  void copy(int from, int to, bool optimiser) override { inner_.copy(from, to, optimiser); }
  void mutate(int i, std::span<const WeightChange> changes) override { inner_.mutate(i, changes); }
  [[nodiscard]] bool is_sound(int member) const override { return inner_.is_sound(member); }
  [[nodiscard]] NetworkState save(int member) const override { return inner_.save(member); }
  void load(int member, const NetworkState& state) override { inner_.load(member, state); }

  std::vector<std::uint64_t> wins;
  std::vector<NetworkState> after_round;

 private:
  static std::vector<std::unique_ptr<Learner>> members(int size) {
    const Architecture architecture = build_architecture({.hidden = {32}});
    std::vector<std::unique_ptr<Learner>> all(size);
    for (int i = 0; i < size; ++i) {
      all[i] = make_last_move_learner(
          make_eigen_network(architecture, initial_weights(architecture, Rng(i))), {});
    }
    return all;
  }

  Workers workers_{1};
  HostPopulation inner_;
};

GenerationReport play_generation(GeneticTrainer& trainer, Watched& population) {
  std::ranges::fill(population.wins, 0);
  for (;;) {
    if (const auto generation = trainer.step().generation) {
      return *generation;
    }
  }
}

/// Child over parent, for each weight that differs.
std::vector<float> factors(const Tensors& parent, const Tensors& child) {
  std::vector<float> ratios;
  for (const auto& [name, tensor] : parent) {
    for (std::size_t i = 0; i < tensor.values.size(); ++i) {
      if (child.at(name).values[i] != tensor.values[i]) {
        ratios.push_back(child.at(name).values[i] / tensor.values[i]);
      }
    }
  }
  return ratios;
}

RC_GTEST_PROP(RoundRobin, EachPairMeetsOnceAndNobodyTwiceInARound, ()) {
  const int members = *rc::gen::inRange(2, 50);
  std::set<std::pair<int, int>> met;
  for (int round = 0; round < round_count(members); ++round) {
    std::set<int> busy;
    for (const auto [a, b, number] : round_pairings(members, round)) {
      RC_ASSERT(busy.insert(a).second && busy.insert(b).second);
      RC_ASSERT(met.emplace(std::min(a, b), std::max(a, b)).second);
    }
    RC_ASSERT(std::ssize(busy) == members - (members % 2) && *busy.rbegin() < members);
  }
  RC_ASSERT(met.size() == series_count(members));
}

TEST(Mutation, ChangesTheStatedShareByFactorsAcrossTheRange) {
  std::set<std::size_t> indices;
  std::vector<float> drawn;
  for (const WeightChange& change : draw_mutation(100'000, {}, Rng(1))) {
    indices.insert(change.index);
    drawn.push_back(change.factor);
  }
  EXPECT_EQ(drawn.size(), 1000U);
  EXPECT_EQ(indices.size(), 1000U);
  EXPECT_LT(*indices.begin(), 1000U);
  EXPECT_THAT(*indices.rbegin(), AllOf(testing::Gt(99'000U), testing::Lt(100'000U)));
  EXPECT_THAT(std::ranges::min(drawn), AllOf(testing::Ge(-2), testing::Lt(-1.95)));
  EXPECT_THAT(std::ranges::max(drawn), AllOf(testing::Le(2), testing::Gt(1.95)));
  EXPECT_NEAR(std::accumulate(drawn.begin(), drawn.end(), 0.0) / 1000, 0, 0.1);
  EXPECT_EQ(draw_mutation(50, {.rate = 0}, Rng(1)).size(), 0U);
  EXPECT_EQ(draw_mutation(50, {.rate = 1}, Rng(1)).size(), 50U);
}

TEST(Cull, TheBestSurvivorsReplaceTheWorst) {
  const std::vector<int> ranking = rank_by_wins(std::vector<std::uint64_t>{3, 9, 1, 7, 5}, Rng(1));
  EXPECT_THAT(ranking, ElementsAre(1, 3, 4, 0, 2));
  const auto parents = [&](int cull) {
    std::map<int, int> parent_of;
    for (const Replacement& replacement : plan_cull(ranking, cull)) {
      parent_of[replacement.removed] = replacement.parent;
    }
    return parent_of;
  };
  using testing::Pair;
  EXPECT_THAT(parents(0), ElementsAre());
  EXPECT_THAT(parents(1), ElementsAre(Pair(2, 1)));
  EXPECT_THAT(parents(2), ElementsAre(Pair(0, 1), Pair(2, 3)));
  EXPECT_THAT(parents(3), ElementsAre(Pair(0, 3), Pair(2, 1), Pair(4, 1)));
}

TEST(GeneticTrainer, SurvivorsAreUntouchedAndTheRestAreTheirMutatedCopies) {
  for (const bool inherit : {true, false}) {
    Watched population(6);
    GeneticTrainer trainer(population, {.population = 6, .inherit_optimiser = inherit}, Rng(1));
    play_generation(trainer, population);
    std::vector<int> survivors;
    std::vector<int> children;
    for (int member = 0; member < 6; ++member) {
      const bool untouched = population.save(member) == population.after_round[member];
      (untouched ? survivors : children).push_back(member);
    }
    ASSERT_EQ(survivors.size(), 3U);
    std::set<int> parents;
    for (const int member : children) {
      const NetworkState child = population.save(member);
      const auto ratios = [&](int i) { return factors(population.save(i).weights, child.weights); };
      const int parent = std::ranges::min(survivors, {}, [&](int i) { return ratios(i).size(); });
      parents.insert(parent);
      EXPECT_NEAR(ratios(parent).size(), population.weight_count() / 100.0, 1);
      EXPECT_THAT(ratios(parent), testing::Each(testing::FloatNear(0, 2)));
      EXPECT_EQ(child.optimiser.steps, inherit ? 5 : 0);
      for (const int survivor : survivors) {
        EXPECT_GE(population.wins[survivor], population.wins[member]);
      }
    }
    EXPECT_EQ(parents.size(), 3U);
  }
}

TEST(GeneticTrainer, TheChampionIsTheLastRoundRobinsWinnerUntilTheNextEnds) {
  for (const int size : {2, 5, 8}) {
    Watched population(size);
    GeneticTrainer trainer(population, {.population = size}, Rng(2));
    for (std::uint64_t generation = 1; generation <= 3; ++generation) {
      const GenerationReport report = play_generation(trainer, population);
      const auto winner = std::ranges::find(population.after_round, trainer.champion().weights,
                                            &NetworkState::weights);
      ASSERT_NE(winner, population.after_round.end());
      EXPECT_EQ(population.wins[winner - population.after_round.begin()],
                std::ranges::max(population.wins));
      EXPECT_EQ(report.ranking.front().wins, std::ranges::max(population.wins));
      EXPECT_EQ(trainer.champion().generation, generation);
      EXPECT_EQ(trainer.champion().games, generation * series_count(size) * 50);
    }
    const Tensors champion = trainer.champion().weights;
    trainer.step();
    EXPECT_EQ(trainer.champion().weights == champion, size > 2);
  }
}

TEST(GeneticTrainer, ADivergedMemberIsCulledEvenWithNoCullAndIsNeverChampion) {
  for (const float weight : {NAN, 1e30F}) {
    Watched population(4);
    GeneticTrainer trainer(population, {.population = 4, .cull = 0}, Rng(1));
    const auto ruin = [&](int member) {
      NetworkState state = population.save(member);
      for (auto& [name, tensor] : state.weights) {
        std::ranges::fill(tensor.values, weight);
      }
      population.load(member, state);
    };
    ruin(0);
    ruin(1);
    ruin(3);
    EXPECT_TRUE(trainer.champion().weights == population.save(2).weights);
    const GenerationReport report = play_generation(trainer, population);
    EXPECT_EQ(report.diverged, 3);
    EXPECT_EQ(report.ranking.front().lineage.id, 2U);
    EXPECT_LT(diversity(population), 0.3);
    for (int member = 0; member < 4; ++member) {
      EXPECT_TRUE(population.is_sound(member));
      ruin(member);
    }
    EXPECT_THROW(trainer.step(), Diverged);
  }
}

TEST(Population, StrangersAreDiverseAndClonesAreNot) {
  Watched population(8);
  EXPECT_NEAR(diversity(population), std::sqrt(7.0 / 8), 0.01);
  for (int member = 1; member < 8; ++member) {
    population.copy(0, member, true);
  }
  EXPECT_NEAR(diversity(population), 0, 1e-6);
}

}  // namespace
}  // namespace c4
