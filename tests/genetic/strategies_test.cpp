#include "genetic/strategies/strategies.hpp"

#include <numeric>

#include "tests/genetic/watched.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

TEST(CentredRanks, SpanAUnitAndShareTies) {
  EXPECT_THAT(centred_ranks(std::array{0.9, -3.0, 0.2, 0.2, 100.0}),
              testing::ElementsAre(0.25, -0.5, -0.125, -0.125, 0.5));
  EXPECT_THAT(centred_ranks(std::array{0.4, 0.4}), testing::Each(0));
}

TEST(CentredRanks, SumToZeroAndIgnoreTheScale) {
  for (int seed = 0; seed < 50; ++seed) {
    Rng rng(seed);
    std::vector<double> scores(2 + rng.below(30));
    std::ranges::generate(scores, [&] { return rng.below(8); });
    const std::vector<float> ranks = centred_ranks(scores);
    EXPECT_NEAR(std::accumulate(ranks.begin(), ranks.end(), 0.0), 0, 1e-5);
    EXPECT_EQ(ranks, centred_ranks(mapped(scores, [](double score) { return std::exp(score); })));
  }
}

TEST(Strategies, TwinsLieOnOppositeSidesOfTheCentreAndShareTheirOpenings) {
  Watched population(5);
  const Tensors centre = population.save(0).weights;
  StrategiesTrainer(population, {.pairs = 2}, Rng(1)).step();

  ASSERT_EQ(population.latest_round.size(), 2U);
  for (const Pairing& twins : population.latest_round) {
    Tensors middle = population.after_round[twins.a].weights;
    EXPECT_GT(largest_gap(middle, centre), 0.01);
    blend(middle, population.after_round[twins.b].weights, 0.5);
    EXPECT_LT(largest_gap(middle, centre), 1e-6);
    EXPECT_EQ(twins.number, population.latest_round.front().number);
  }
}

TEST(Strategies, TheCentreMovesTowardsTheTwinThatWon) {
  int decided = 0;
  for (int seed = 0; seed < 10; ++seed) {
    Watched population(3);
    const Tensors before = population.save(0).weights;
    StrategiesTrainer(population, {.pairs = 1, .haste = 0}, Rng(seed)).step();
    if (population.wins[1] == population.wins[2]) {
      EXPECT_EQ(population.save(0).weights, before);
      continue;
    }
    ++decided;
    const Tensors winner = population.save(population.wins[1] > population.wins[2] ? 1 : 2).weights;
    for (const auto& [name, tensor] : population.save(0).weights) {
      const std::vector<float>& start = before.at(name).values;
      for (std::size_t i = 0; i < start.size(); ++i) {
        ASSERT_GE((tensor.values[i] - start[i]) * (winner.at(name).values[i] - start[i]), 0);
      }
      EXPECT_NE(tensor.values, start);
    }
  }
  EXPECT_GT(decided, 5);
}

TEST(Strategies, OnlyTheChosenLayerChanges) {
  Watched population(9);
  const Tensors before = population.save(0).weights;
  StrategiesTrainer(population, {.pairs = 4, .layer = "policy"}, Rng(1)).step();

  for (int member = 0; member < population.size(); ++member) {
    for (const auto& [name, tensor] : population.save(member).weights) {
      EXPECT_EQ(tensor == before.at(name), !name.starts_with("policy.")) << name;
    }
  }
}

TEST(Strategies, ThePoolHoldsTheLatestChampionsThatWereDue) {
  Watched population(7);
  StrategiesTrainer trainer(
      population, {.pairs = 2, .opponents = Rivals::pool, .pool_size = 2, .pool_every = 3}, Rng(1));
  std::vector<Tensors> champions(1);
  for (int step = 1; step <= 10; ++step) {
    EXPECT_EQ(trainer.step().games, 4U * 2 * 50);
    champions.push_back(trainer.champion().weights);
  }
  EXPECT_TRUE(std::ranges::is_permutation(
      std::array{population.save(1).weights, population.save(2).weights},
      std::array{champions[6], champions[9]}));
}

}  // namespace
}  // namespace c4
