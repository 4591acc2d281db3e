#include "tests/support/helpers.hpp"
#include "train/devices/backends.hpp"
#include "train/saved_state.hpp"

namespace c4 {
namespace {

constexpr int series_games = 30;

std::unique_ptr<Population> six_members(BackendKind backend, std::string_view kind,
                                        Workers& workers) {
  const LearnerSettings learner{.kind = kind};
  return make_population(backend,
                         {.architecture = build_architecture({.hidden = {16}}, learner.heads()),
                          .members = 6,
                          .series_games = series_games,
                          .learner = learner},
                         Rng(1), workers);
}

std::vector<Tally> tallies_of(std::span<const SeriesResult> results) {
  std::vector<Tally> tallies;
  std::ranges::transform(results, std::back_inserter(tallies), &SeriesResult::tally);
  return tallies;
}

class Scoring : public testing::TestWithParam<std::tuple<BackendKind, std::string_view>> {};

TEST_P(Scoring, PlaysThePoolWithSharedLuckAndChangesNobody) {
  const auto [backend, learner] = GetParam();
  Workers workers(3);
  const auto population = six_members(backend, learner, workers);
  population->load(2, population->save(0));
  const SavedState before = save_members(*population, population->size());

  const auto tallies =
      tallies_of(population->score(std::array{0, 1, 2, 3}, std::array{4, 5}, Rng(2)));
  EXPECT_THAT(tallies, testing::Each(testing::Property(&Tally::games, 2 * series_games)));
  EXPECT_EQ(tallies[0], tallies[2]) << "twins";
  EXPECT_NE(tallies[0], tallies[1]);
  const SavedState after = save_members(*population, population->size());
  EXPECT_EQ(after.tensors, before.tensors);
  EXPECT_EQ(after.fields, before.fields);
}

TEST_P(Scoring, GivesAMemberTheSameResultAloneOnOneThread) {
  const auto [backend, learner] = GetParam();
  Workers three(3);
  Workers one(1);
  const auto together =
      six_members(backend, learner, three)->score(std::array{0, 1, 2, 3, 4}, std::array{5}, Rng(2));
  const auto alone = six_members(BackendKind::eigen, learner, one);
  for (int member = 0; member < 5; ++member) {
    EXPECT_EQ(alone->score(std::array{member}, std::array{5}, Rng(2)).front().tally,
              together[member].tally);
  }
}

TEST_P(Scoring, InAMatchEqualMembersAreLevelWhateverTheirTrainingMoves) {
  const auto [backend, learner] = GetParam();
  Workers workers(1);
  const auto population = six_members(backend, learner, workers);
  population->load(1, population->save(0));
  population->set_values(1, {{"learner.explore", 1}});

  const SeriesResult result =
      population->play(std::array{match_between(0, 1, MatchRules())}, Rng(2)).front();

  EXPECT_EQ(result.tally.wins, result.tally.losses);
  EXPECT_EQ(result.margin, 0);
  EXPECT_EQ(population->diversity_of_play(0, 2), 0);
  EXPECT_GT(population->diversity_of_play(1, 5), 0.3);
}

INSTANTIATE_TEST_SUITE_P(Population, Scoring,
                         testing::Combine(testing::Values(BackendKind::eigen, BackendKind::torch,
                                                          BackendKind::stacked),
                                          testing::Values("last-move", "td")));

}  // namespace
}  // namespace c4
