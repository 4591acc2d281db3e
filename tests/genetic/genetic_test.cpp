#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "genetic/operators.hpp"
#include "tests/genetic/watched.hpp"
#include "train/saved_state.hpp"

namespace c4 {
namespace {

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
    for (const auto& [a, b, number, of_a, of_b, match, outsider] : round_pairings(members, round)) {
      RC_ASSERT(busy.insert(a).second && busy.insert(b).second);
      RC_ASSERT(met.emplace(std::min(a, b), std::max(a, b)).second);
    }
    RC_ASSERT(std::ssize(busy) == members - (members % 2) && *busy.rbegin() < members);
  }
  RC_ASSERT(std::ssize(met) == members * (members - 1) / 2);
}

TEST(Mutation, ChangesTheStatedShareByFactorsAcrossTheRange) {
  const auto mutated_ones = [](std::size_t count, const MutationSettings& settings) {
    Tensors weights{{"a", {.values = std::vector(count, 1.0F)}}};
    mutate(weights, draw_mutation(count, settings, Rng(1)));
    return weights["a"].values;
  };
  std::vector<float> drawn = mutated_ones(100'000, {});
  EXPECT_LT(std::ranges::count(std::span(drawn).first(1000), 1.0F), 1000);
  EXPECT_LT(std::ranges::count(std::span(drawn).last(1000), 1.0F), 1000);
  std::erase(drawn, 1.0F);
  EXPECT_EQ(drawn.size(), 1000U);
  EXPECT_THAT(std::ranges::min(drawn), AllOf(testing::Ge(-2), testing::Lt(-1.95)));
  EXPECT_THAT(std::ranges::max(drawn), AllOf(testing::Le(2), testing::Gt(1.95)));
  EXPECT_NEAR(std::accumulate(drawn.begin(), drawn.end(), 0.0) / 1000, 0, 0.1);
  EXPECT_EQ(std::ranges::count(mutated_ones(50, {.rate = 0}), 1.0F), 50);
  EXPECT_EQ(std::ranges::count(mutated_ones(50, {.rate = 1}), 1.0F), 0);
}

TEST(Cull, TheBestSurvivorsReplaceTheWorst) {
  const std::vector<int> ranking = rank_by_wins(std::vector<std::uint64_t>{3, 9, 1, 7, 5}, Rng(1));
  EXPECT_THAT(ranking, ElementsAre(1, 3, 4, 0, 2));
  const auto parents = [&](int cull) {
    std::map<int, int> parent_of;
    for (const Replacement& replacement : plan_cull({.members = ranking}, cull, {}, Rng(1))) {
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
      EXPECT_NEAR(ratios(parent).size(), weight_count(child.weights) / 100.0, 1);
      EXPECT_THAT(ratios(parent), testing::Each(testing::FloatNear(0, 2)));
      EXPECT_EQ(child.optimiser.steps, inherit ? 5 : 0);
      for (const int survivor : survivors) {
        EXPECT_GE(population.wins[survivor], population.wins[member]);
      }
    }
    EXPECT_EQ(parents.size(), 3U);
  }
}

TEST(GeneticTrainer, AGenerationEndsWithItsWinnerAsChampion) {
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
      EXPECT_EQ(trainer.champion().cycle, generation);
      EXPECT_EQ(trainer.champion().games, generation * size * (size - 1) * 25);
    }
  }
}

/// The member that the champion now is.
int champion_among(const Watched& population, const GeneticTrainer& trainer) {
  return static_cast<int>(std::ranges::find(population.after_round, trainer.champion().weights,
                                            &NetworkState::weights) -
                          population.after_round.begin());
}

TEST(GeneticTrainer, OneLuckyRoundDoesNotMakeAChampionButALeadThatLastsDoes) {
  Watched population(12);
  GeneticTrainer trainer(population, {.population = 12}, Rng(3));
  play_generation(trainer, population);
  const auto champion_with = [&](int round, const std::vector<int>& wins) {
    SavedState saved = trainer.save();
    saved.fields.update({{"round", round},
                         {"wins", wins},
                         {"pace", {200, 200, 440, 200, 200, 200, 200, 200, 200, 200, 200, 200}}});
    GeneticTrainer later(population, {.population = 12}, Rng(3));
    later.load(saved);
    return champion_among(population, later);
  };
  trainer.step();
  EXPECT_EQ(champion_with(1, {0, 0, 25, 0, 0, 50, 0, 0, 0, 0, 0, 0}), 2);
  EXPECT_EQ(champion_with(8, {0, 0, 200, 0, 0, 400, 0, 0, 0, 0, 0, 0}), 5);
}

TEST(GeneticTrainer, TheChampionHasLearnedFromEveryRoundAndSurvivesASave) {
  Watched population(8);
  GeneticTrainer trainer(population, {.population = 8}, Rng(2));
  for (std::uint64_t round = 1; round <= 20; ++round) {
    trainer.step();
    EXPECT_LT(champion_among(population, trainer), 8);
    EXPECT_EQ(trainer.champion().games, round * 4 * 50);
    GeneticTrainer resumed(population, {.population = 8}, Rng(2));
    resumed.load(trainer.save());
    EXPECT_TRUE(resumed.champion().weights == trainer.champion().weights);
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
    EXPECT_LT(population.diversity(4), 0.3);
    for (int member = 0; member < 4; ++member) {
      EXPECT_TRUE(population.is_sound(member));
      ruin(member);
    }
    EXPECT_THROW(trainer.step(), Diverged);
  }
}

TEST(Population, StrangersAreDiverseAndClonesAreNot) {
  Watched population(8);
  EXPECT_NEAR(population.diversity(8), std::sqrt(7.0 / 8), 0.01);
  for (int member = 1; member < 8; ++member) {
    population.load(member, population.save(0));
  }
  EXPECT_NEAR(population.diversity(8), 0, 1e-6);
}

}  // namespace
}  // namespace c4
