#include "genetic/population_based/population_based.hpp"

#include "tests/genetic/watched.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

void finish_a_generation(Trainer& trainer) {
  for (const std::uint64_t before = trainer.cycles(); trainer.cycles() == before;) {
    trainer.step();
  }
}

TEST(ScaledValue, MovesRatesByFactorsSharesByOddsAndCountsByAtLeastOne) {
  EXPECT_EQ(scaled_value(0.002, 1.5, {.high = 1e30}), 0.003);
  EXPECT_EQ(scaled_value(0.5, 3, {.high = 1}), 0.75);
  EXPECT_NEAR(scaled_value(0.999, 2, {.high = 0.999999}), 0.9995, 1e-6);
  EXPECT_EQ(scaled_value(0, 3, {.low = -1, .high = 1}), 0.5);
  EXPECT_EQ(scaled_value(0, 1.2, {.high = 20, .is_whole = true}), 1);
  EXPECT_EQ(scaled_value(20, 1.2, {.high = 20, .is_whole = true}), 20);
}

TEST(ScaledValue, AnyKeyStaysValidAndCanComeBackFromEitherEnd) {
  for (const Option& option : numeric_learner_keys()) {
    SCOPED_TRACE(option.key);
    const double usual = std::max(0.01, *as_number(option.write({})));
    for (const double factor : {1.25, 0.8}) {
      double value = option.range->nearest(usual);
      for (int i = 0; i < 60; ++i) {
        value = scaled_value(value, factor, *option.range);
        ASSERT_EQ(as_number(option.write(with_values({}, {{option.key, value}}))), value);
      }
      const double back = scaled_value(value, 1 / factor, *option.range);
      EXPECT_TRUE(factor > 1 ? back < value : back > value) << value;
    }
  }
}

TEST(PopulationBased, WithPooledGamesEachMemberHasAnUpdateForEverySeries) {
  for (const int shared : {0, 3}) {
    Watched population(4, shared);
    PopulationBasedTrainer trainer(population, {.population = 4, .rounds = 2},
                                   {{"learner.rate", 0.001}}, Rng(1));
    finish_a_generation(trainer);
    for (int member = 0; member < 4; ++member) {
      EXPECT_EQ(population.save(member).optimiser.steps, 2 * (1 + shared));
    }
  }
}

TEST(PopulationBased, TheWorstBecomesTheBestWithAChangedValue) {
  Watched population(4);
  PopulationBasedTrainer trainer(population,
                                 {.population = 4, .spread = 8, .factor = 2, .rounds = 3},
                                 {{"learner.rate", 0.001}}, Rng(1));
  finish_a_generation(trainer);
  const Json ranking = trainer.file_contents()["generations"][0]["ranking"];
  const auto rate_of = [](const Json& member) {
    return member["values"]["learner.rate"].get<double>();
  };
  EXPECT_THAT(mapped(ranking, rate_of),
              testing::UnorderedElementsAre(0.000125, 0.0005, 0.002, 0.008));
  const int best = ranking[0]["id"];
  const int worst = ranking[3]["id"];
  EXPECT_TRUE(population.save(worst) == population.after_round[best]);
  EXPECT_TRUE(trainer.champion().weights == population.after_round[best].weights);

  finish_a_generation(trainer);
  const Json next = trainer.file_contents()["generations"][1]["ranking"];
  const Json child =
      *std::ranges::find(next, 4, [](const Json& member) { return member["id"].get<int>(); });
  EXPECT_EQ(child["parent"], best);
  EXPECT_THAT(rate_of(child) / rate_of(ranking[0]), testing::AnyOf(2, 0.5));
}

TEST(PopulationBased, WithAveragingAllGoOnFromTheMeanOfTheBest) {
  Watched population(4);
  PopulationBasedTrainer trainer(population, {.population = 4, .rounds = 3, .average = 2},
                                 {{"learner.rate", 0.001}}, Rng(1));
  finish_a_generation(trainer);
  const Json ranking = trainer.file_contents()["generations"][0]["ranking"];
  const auto bias_of = [&](int place) {
    return population.after_round[ranking[place]["id"].get<int>()]
        .weights.at("policy.bias")
        .values[3];
  };

  EXPECT_NE(bias_of(0), bias_of(1));
  for (int member = 0; member < 4; ++member) {
    EXPECT_NEAR(population.save(member).weights.at("policy.bias").values[3],
                (bias_of(0) + bias_of(1)) / 2, 1e-7);
  }
}

}  // namespace
}  // namespace c4
