#include <set>

#include "tests/support/helpers.hpp"
#include "train/devices/backends.hpp"
#include "train/learners/examples.hpp"

namespace c4 {
namespace {

using testing::FloatNear;
using testing::Pointwise;

/// Won by the first player, with thoughts about its last four moves.
SeatedGame thoughtful_game() {
  return {.game = parse_position("1212121"),
          .thoughts = {{.value = -0.2F}, {.value = 0.4F}, {.value = -0.6F}, {.value = 1}}};
}

std::vector<float> returns(const SeatedGame& game, double lambda, std::optional<Seat> only = {}) {
  std::vector<Example> examples;
  add_examples(examples, game, only, lambda);
  std::vector<float> values;
  std::ranges::transform(examples, std::back_inserter(values), &Example::value);
  return values;
}

TEST(Returns, GoFromTheMoversEstimateToTheOutcome) {
  EXPECT_THAT(returns(thoughtful_game(), 0), ElementsAre(1, -0.6F, 0.4F, -0.2F));
  EXPECT_THAT(returns(thoughtful_game(), 1), ElementsAre(1, -1, 1, -1));
  EXPECT_THAT(returns(thoughtful_game(), 0.5), Pointwise(FloatNear(1e-6), {1.0, -0.8, 0.6, -0.4}));
}

TEST(Returns, ShrinkByTheDiscountWithEachMoveBeforeTheEnd) {
  std::vector<Example> examples;
  add_examples(examples, thoughtful_game(), {}, /*lambda=*/1, /*discount=*/0.5);
  EXPECT_THAT(mapped(examples, &Example::value), ElementsAre(0.5, -0.25, 0.125, -0.0625));
}

TEST(Returns, DoNotCrossARandomMove) {
  SeatedGame game = thoughtful_game();
  game.thoughts[1].is_random = true;
  EXPECT_THAT(returns(game, 1), ElementsAre(1, -1, 0.4F, -0.4F));
}

TEST(Returns, CanBeOneSeatsAlone) {
  SeatedGame game = thoughtful_game();
  EXPECT_THAT(returns(game, 0, Seat::a), ElementsAre(1, 0.4F));
  game.first = Seat::b;
  EXPECT_THAT(returns(game, 0, Seat::a), ElementsAre(-0.6F, -0.2F));
}

TEST(ReplayBuffer, KeepsTheLatestAndMirrorsThemWithTheirPolicies) {
  ReplayBuffer replay(1);
  replay.add({.board = board_of("7"), .value = -1});
  replay.add({.board = board_of("12"), .policy = {0.75, 0.25}, .value = 0.5});
  Rng rng(1);
  const Lesson lesson = replay.draw(40, rng);
  std::set<std::tuple<std::uint64_t, ColumnScores, float>> drawn;
  for (std::size_t i = 0; i < 40; ++i) {
    drawn.emplace(lesson.boards[i].key(), lesson.policies[i], lesson.values[i]);
  }
  EXPECT_THAT(drawn, ElementsAre(std::tuple(board_of("12").key(), ColumnScores{0.75, 0.25}, 0.5F),
                                 std::tuple(board_of("76").key(),
                                            ColumnScores{0, 0, 0, 0, 0, 0.25, 0.75}, 0.5F)));
}

TEST(Exploration, IsMoreFrequentInTheLead) {
  const Exploration exploration{.share = 0.1, .lead = 0.5, .share_in_lead = 0.9};
  Rng rng(1);
  int level = 0;
  int leading = 0;
  for (int i = 0; i < 2000; ++i) {
    level += exploration.happens(0.4F, rng) ? 1 : 0;
    leading += exploration.happens(0.6F, rng) ? 1 : 0;
  }
  EXPECT_NEAR(level, 200, 50);
  EXPECT_NEAR(leading, 1800, 50);
}

TEST(Openings, AreSafeMovesUpToTheirLimitAndNeverForTheLastMoveRule) {
  const auto lengths = [](std::string_view kind) {
    const LearnerSettings settings{.kind = kind, .opening = {.share = 0.5, .plies = 12}};
    const Architecture architecture = build_architecture({.hidden = {1}}, settings.heads());
    const auto learner = make_learner(
        open_backend(BackendKind::eigen)(architecture, zero_tensors(architecture), {}), settings);
    std::set<int> plies;
    for (int seed = 0; seed < 300; ++seed) {
      const Board board = learner->opening(Rng(seed)).board();
      EXPECT_TRUE(!board.is_over() && board.winning_moves() == 0);
      plies.insert(board.ply());
    }
    return plies;
  };
  EXPECT_THAT(lengths("td"), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
  EXPECT_THAT(lengths("last-move"), ElementsAre(0));
}

}  // namespace
}  // namespace c4
