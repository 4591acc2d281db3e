#include <map>

#include "genetic/pairing.hpp"
#include "nn/shapes.hpp"
#include "tests/support/helpers.hpp"
#include "train/backends.hpp"
#include "train/device_checks.hpp"

namespace c4 {
namespace {

void expect_same_results(const SeriesResult& stacked, const SeriesResult& separate) {
  EXPECT_EQ(stacked.tally, separate.tally);
  EXPECT_EQ(stacked.moves, separate.moves);
  EXPECT_EQ(stacked.loss.positions, separate.loss.positions);
  EXPECT_NEAR(stacked.loss.mean(), separate.loss.mean(), 1e-4);
}

TEST(Stacked, WithoutChanceItDoesWhatSeparateMembersDoUnderEveryOption) {
  for (int options = 0; options < 32; ++options) {
    SCOPED_TRACE(options);
    const auto bit = [&](int place) { return (options >> place) & 1; };
    const bool is_self_play = bit(0) == 1;
    const PopulationSettings settings{
        .architecture =
            build_architecture({.inputs = static_cast<Encoding>(bit(1)), .hidden = {24, 9}}),
        .members = 5,
        .series_games = 3,
        .learner = {.adam = {.epsilon = 1e-4},
                    .explore = 0,
                    .moves = MoveChoice::highest,
                    .update = static_cast<UpdateAfter>(bit(2)),
                    .extra_good_moves = options % 3 == 0 ? 0 : 20,
                    .loss = static_cast<Loss>(bit(3)),
                    .learn_from = static_cast<LearnFrom>(bit(4))}};
    Workers workers(1);
    const std::array both{make_population(BackendKind::stacked, settings, Rng(options), workers),
                          make_population(BackendKind::eigen, settings, Rng(options), workers)};
    for (int number = 0; number < 2; ++number) {
      auto round = is_self_play ? std::vector{Pairing{1, 1}} : round_pairings(5, number);
      round.front().of_a = {.rate = 0.5, .momentum = number == 0 ? 1 : 0.3};
      round.back().of_b.rate = number;
      const auto stacked = both[0]->play(round, Rng(number));
      const auto separate = both[1]->play(round, Rng(number));
      for (std::size_t i = 0; i < round.size(); ++i) {
        expect_same_results(stacked[i], separate[i]);
      }
      for (const auto& population : both) {
        const NetworkState parent = population->save(1);
        population->load(2, number == 0 ? parent : NetworkState{.weights = parent.weights});
      }
    }
    for (int member = 0; member < 5; ++member) {
      EXPECT_LT(largest_gap(both[0]->save(member).weights, both[1]->save(member).weights), 2e-5);
      EXPECT_EQ(both[0]->save(member).optimiser.steps, both[1]->save(member).optimiser.steps);
    }
  }
}

TEST(Stacked, SamplesExploresAndLabelsAsTheRuleSays) {
  const Architecture architecture = build_architecture({.hidden = {1}});
  Workers workers(1);
  const auto population = torch_module().make_stacked(
      {.architecture = architecture, .series_games = 10'000, .learner = {.explore = 0.35}},
      workers);
  Tensors weights = zero_tensors(architecture);
  weights["policy.bias"].values = {std::log(3.0F), 0, -50, -50, -50, -50, -50};
  population->load(0, {.weights = weights});
  const SeriesResult result = population->play(std::array{Pairing{}}, Rng(1)).front();

  std::map<Column, double> openings;
  std::size_t labels = 0;
  for (const TensorGame& game : population->latest_games()) {
    openings[game.moves.front()] += 1e-4;
    labels += game.is_won ? 2 + std::min<std::size_t>(5, (game.moves.size() - 1) / 2) : 0;
  }
  EXPECT_NEAR(openings[0], (0.65 * 0.75) + 0.05, 0.015);
  EXPECT_NEAR(openings[1], (0.65 * 0.25) + 0.05, 0.015);
  EXPECT_NEAR(openings[6], 0.05, 0.01);
  EXPECT_EQ(result.loss.positions, labels);
}

TEST(Stacked, ADivergedMemberPlaysLegallyAndHarmsNoOther) {
  const Architecture architecture = build_architecture({.hidden = {8}});
  Workers workers(1);
  const auto population = make_population(
      BackendKind::stacked, {.architecture = architecture, .members = 4}, Rng(1), workers);
  NetworkState ruined = population->save(0);
  ruined.weights["policy.bias"].values = {NAN, INFINITY, -INFINITY, NAN, 0, 0, 0};
  population->load(0, ruined);
  EXPECT_EQ(population->play(round_pairings(4, 0), Rng(1)).front().tally.games(), 100U);
  for (int member = 0; member < 4; ++member) {
    EXPECT_EQ(population->is_sound(member), member != 0);
  }
}

}  // namespace
}  // namespace c4
