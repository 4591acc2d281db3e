#include <cmath>
#include <set>

#include "genetic/operators.hpp"
#include "tests/genetic/watched.hpp"
#include "train/saved_state.hpp"

namespace c4 {
namespace {

Tensors constant_weights(float value) {
  return {{"a", {.values = std::vector(4000, value)}}, {"b", {.values = std::vector(6000, value)}}};
}

/// The mean over all weights of some function of them.
double mean_of(const Tensors& weights, double (*of)(double)) {
  double sum = 0;
  for (const auto& [name, tensor] : weights) {
    for (const float weight : tensor.values) {
      sum += of(weight);
    }
  }
  return sum / static_cast<double>(weight_count(weights));
}

TEST(Variation, AGaussianMutationAddsNoiseOfTheStatedSizeToTheStatedShare) {
  Tensors weights = constant_weights(5);
  mutate(weights,
         draw_mutation(weight_count(weights),
                       {.kind = MutationKind::gaussian, .rate = 0.5, .sigma = 0.2}, Rng(1)));
  EXPECT_NEAR(mean_of(weights, [](double w) { return w == 5 ? 0.0 : 1.0; }), 0.5, 0.001);
  EXPECT_NEAR(mean_of(weights, [](double w) { return w; }), 5, 0.005);
  EXPECT_NEAR(mean_of(weights, [](double w) { return std::pow(w - 5, 2); }), 0.5 * 0.04, 0.001);
}

TEST(Variation, ACrossoverMixesOrAveragesTheParents) {
  Tensors mixed = constant_weights(1);
  cross(mixed, constant_weights(3),
        draw_crossover(weight_count(mixed), CrossoverKind::uniform, Rng(1)));
  EXPECT_EQ(mean_of(mixed, [](double w) { return std::abs(w - 2); }), 1);
  EXPECT_NEAR(mean_of(mixed, [](double w) { return w; }), 2, 0.03);
  Tensors averaged = constant_weights(1);
  cross(averaged, constant_weights(3),
        draw_crossover(weight_count(averaged), CrossoverKind::average, Rng(1)));
  EXPECT_TRUE(averaged == constant_weights(2));
}

RC_GTEST_PROP(Selection, SparesTheEliteAndRemovesButNeverBreedsTheDiverged, ()) {
  const int size = *rc::gen::inRange(2, 30);
  const int cull = *rc::gen::inRange(0, size);
  const SelectionSettings settings{.kind = static_cast<SelectionKind>(*rc::gen::inRange(0, 3)),
                                   .tournament = *rc::gen::inRange(1, 6),
                                   .elite = *rc::gen::inRange(0, size - cull + 1)};
  Ranking ranking{.members = std::vector<int>(size), .diverged = *rc::gen::inRange(0, size)};
  std::iota(ranking.members.begin(), ranking.members.end(), 0);
  const int sound = size - ranking.diverged;
  std::set<int> gone;
  for (const auto [parent, mate, removed] : plan_cull(ranking, cull, settings, Rng(size))) {
    RC_ASSERT(parent < sound && mate < sound && gone.insert(removed).second);
    RC_ASSERT(removed >= std::min(settings.elite, sound));
  }
  RC_ASSERT(std::ssize(gone) == std::max(cull, ranking.diverged));
  RC_ASSERT(std::distance(gone.lower_bound(sound), gone.end()) == ranking.diverged);
}

TEST(Selection, TournamentsFavourTheFitAndRandomSelectionNobody) {
  Ranking ranking{.members = std::vector<int>(4000)};
  std::iota(ranking.members.begin(), ranking.members.end(), 0);
  const auto mean_place = [&](SelectionKind kind, int Replacement::* role) {
    double sum = 0;
    for (const Replacement& replacement : plan_cull(ranking, 400, {.kind = kind}, Rng(1))) {
      sum += replacement.*role;
    }
    return sum / 400 / 4000;
  };
  EXPECT_NEAR(mean_place(SelectionKind::tournament, &Replacement::parent), 0.25, 0.04);
  EXPECT_NEAR(mean_place(SelectionKind::tournament, &Replacement::removed), 0.75, 0.04);
  EXPECT_NEAR(mean_place(SelectionKind::random, &Replacement::parent), 0.5, 0.04);
  EXPECT_NEAR(mean_place(SelectionKind::random, &Replacement::removed), 0.5, 0.04);
}

TEST(GeneticTrainer, CheapPairingsPlayTheStatedRoundsAndSwissPairsTheLeaders) {
  for (const PairingKind kind : {PairingKind::random, PairingKind::swiss}) {
    Watched population(8);
    GeneticTrainer trainer(population, {.population = 8, .pairing = kind, .rounds = 2}, Rng(1));
    EXPECT_EQ(trainer.step().games, 4U * 50);
    std::vector<std::uint64_t> wins = population.wins;
    const std::vector<Pairing> first = population.latest_round;
    trainer.step();
    EXPECT_EQ(trainer.cycles(), 1U);
    std::vector<std::uint64_t> in_order;
    for (const Pairing& pairing : population.latest_round) {
      in_order.insert(in_order.end(), {wins[pairing.a], wins[pairing.b]});
    }
    EXPECT_EQ(std::ranges::is_sorted(in_order, std::greater()), kind == PairingKind::swiss);
    EXPECT_FALSE(std::ranges::equal(first, population.latest_round, {}, &Pairing::a, &Pairing::a));
  }
}

TEST(GeneticTrainer, AByeIsWorthHalfASeriesOutsideARoundRobin) {
  Watched population(3);
  GeneticTrainer trainer(population, {.population = 3, .pairing = PairingKind::random, .rounds = 1},
                         Rng(1));
  const GenerationReport report = play_generation(trainer, population);
  const int idle = 3 - population.latest_round[0].a - population.latest_round[0].b;
  for (const Placing& placing : report.ranking) {
    const auto member = static_cast<int>(placing.lineage.id);
    EXPECT_EQ(placing.wins, member == idle ? 25 : population.wins[member]);
  }
}

TEST(GeneticTrainer, EveryMemberMeetsThePastChampionsWhichStayAsTheyWere) {
  Watched population(4 + 2);
  GeneticTrainer trainer(population, {.population = 4, .hall_of_fame = 2}, Rng(1));
  std::vector<Tensors> champions;
  std::uint64_t series = 0;
  for (int generation = 0; generation < 8; ++generation) {
    const GenerationReport report = play_generation(trainer, population);
    champions.push_back(trainer.champion().weights);
    series += 6 + (4 * std::min(generation, 2));
    EXPECT_EQ(trainer.champion().games, series * 50);
    EXPECT_EQ(report.ranking.front().wins, std::ranges::max(std::span(population.wins).first(4)));
    for (int place = 0; place <= std::min(generation, 1); ++place) {
      EXPECT_EQ(std::ranges::count(champions, population.save(4 + place).weights), 1);
    }
  }
  EXPECT_FALSE(population.save(4).weights == champions[0] &&
               population.save(5).weights == champions[1]);
}

TEST(GeneticTrainer, WithoutLearningOnlyMutationChangesAWeight) {
  Watched population(4);
  const NetworkState founder = population.save(0);
  GeneticTrainer trainer(population, {.population = 4, .learn = false}, Rng(1));
  play_generation(trainer, population);
  EXPECT_TRUE(population.after_round[0] == founder);
}

TEST(GeneticTrainer, MembersLearnFromAsManyOtherSeriesAsAreShared) {
  for (const auto& [shared, updates] : {std::pair(0, 1), {1, 2}, {100, 3}}) {
    Watched population(6, shared);
    GeneticTrainer(population, {.population = 6}, Rng(1)).step();
    for (int member = 0; member < 6; ++member) {
      EXPECT_EQ(population.save(member).optimiser.steps, updates);
    }
  }
}

TEST(GeneticTrainer, ChildrenLearnWithMutatedTraitsThatACheckpointKeeps) {
  const GeneticSettings settings{.population = 4,
                                 .mutation = {.learning_rate = 0.5, .momentum = 0.5}};
  Watched population(4);
  GeneticTrainer first(population, settings, Rng(1));
  play_generation(first, population);
  GeneticTrainer resumed(population, settings, Rng(1));
  resumed.load(first.save());
  resumed.step();
  std::set<double> factors;
  for (const Pairing& pairing : population.latest_round) {
    factors.insert(
        {pairing.of_a.rate, pairing.of_b.rate, pairing.of_a.momentum, pairing.of_b.momentum});
  }
  EXPECT_EQ(factors.size(), 1U + (2 * 2));

  // Adam's first step moves a weight by the rate.
  Watched fresh(2);
  const float before = fresh.save(0).weights.at("policy.bias").values[3];
  fresh.play(std::array{Pairing{.a = 0, .b = 1, .of_a = {.rate = 3}}}, Rng(1));
  EXPECT_NEAR(std::abs(fresh.save(0).weights.at("policy.bias").values[3] - before), 0.003, 1e-5);
}

TEST(GeneticTrainer, AChildOfTwoIsTheMeanOfTwoMembersEvenIfTheyAreReplaced) {
  Watched population(5);
  GeneticTrainer trainer(population,
                         {.population = 5,
                          .cull = 4,
                          .selection = {.kind = SelectionKind::tournament, .elite = 1},
                          .crossover = {.rate = 1, .kind = CrossoverKind::average},
                          .mutation = {.rate = 0}},
                         Rng(1));
  play_generation(trainer, population);
  std::vector<Tensors> possible;
  for (const NetworkState& parent : population.after_round) {
    for (const NetworkState& mate : population.after_round) {
      cross(possible.emplace_back(parent.weights), mate.weights,
            std::vector(weight_count(mate.weights), Heritage::mean));
    }
  }
  int blends = 0;
  for (int member = 0; member < 5; ++member) {
    const auto matches = std::ranges::count(possible, population.save(member).weights);
    EXPECT_GT(matches, 0);
    blends += matches == 2 ? 1 : 0;
  }
  EXPECT_GT(blends, 0);
}

}  // namespace
}  // namespace c4
