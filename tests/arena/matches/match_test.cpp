#include "arena/matches/match.hpp"

#include <cmath>
#include <set>

#include "arena/grading/diagnosis.hpp"
#include "arena/players/players.hpp"
#include "nn/eigen/backend.hpp"
#include "nn/networks/networks.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

std::unique_ptr<Player> untrained(std::uint64_t seed) {
  const Architecture architecture = build_architecture({.hidden = {32}});
  return make_model_player({architecture, initial_weights(architecture, Rng(seed))});
}

/// Scores a column by its bias alone.
std::shared_ptr<Evaluator> fixed_scores(const std::vector<float>& scores) {
  const Architecture architecture = build_architecture({.hidden = {1}});
  Tensors weights = zero_tensors(architecture);
  weights["policy.bias"].values = scores;
  return make_eigen_evaluator(architecture, weights);
}

class TakesAndBlocks final : public Player {
 public:
  [[nodiscard]] MoveScores scores(const Board& /*board*/) const override { return {}; }

  void choose(std::span<const Board> boards, std::span<Rng> rngs,
              std::span<Column> moves) const override {
    for (std::size_t i = 0; i < boards.size(); ++i) {
      const Bitboard wins = boards[i].winning_moves();
      const Bitboard urgent = wins != 0 ? wins : boards[i].their_threats() & boards[i].playable();
      moves[i] = urgent != 0 ? first_column(urgent) : random_move(boards[i], rngs[i]);
    }
  }
};

TEST(Elo, MatchesTheCheckValue) {
  const Elo elo = estimate_elo({34, 54, 63, 64, 75}, 290);
  EXPECT_NEAR(elo.estimate, 55.58, 0.005);
  EXPECT_NEAR((elo.high - elo.low) / 2, 27.65, 0.005);
}

TEST(Elo, SweepsAndZeroVarianceHaveBounds) {
  const Elo sweep = estimate_elo({0, 0, 0, 0, 1000}, 1000);
  EXPECT_EQ(sweep.high, HUGE_VAL);
  EXPECT_GT(sweep.low, 800);
  EXPECT_LT(sweep.low, sweep.estimate);
  const Elo level = estimate_elo({0, 0, 1000, 0, 0}, 1000);
  EXPECT_EQ(level.estimate, 0);
  EXPECT_LT(level.low, 0);
  EXPECT_FALSE(estimate_elo({0, 0, 0, 0, 1000}, 1).is_conclusive());
}

RC_GTEST_PROP(Elo, SwappingSidesNegatesIt, (std::uint64_t seed)) {
  Rng rng(seed);
  PairCounts counts{rng.below(50), rng.below(3), rng.below(50), rng.below(3), 1 + rng.below(50)};
  const Elo elo = estimate_elo(counts, counts[4]);
  const std::uint64_t distinct = counts[4];
  std::ranges::reverse(counts);
  RC_ASSERT(elo.low <= elo.estimate && elo.estimate <= elo.high);
  RC_ASSERT(std::abs(estimate_elo(counts, distinct).low + elo.high) < 1e-6);
}

TEST(Elo, OverRunsItHasStudentsIntervalAndNoLessThanTheMatchesNoise) {
  std::vector<Elo> runs;
  for (const double elo : {10, 20, 30, 40, 50, 60, 70, 80, 90, 100}) {
    runs.push_back({elo, elo - 1, elo + 1});
  }
  EXPECT_NEAR(mean_over_runs(runs).high, 55 + (2.2622 * 9.5743), 0.02);
  EXPECT_FALSE(mean_over_runs(std::vector<Elo>(2, {20, 5, 35})).is_conclusive());
}

TEST(Openings, AreDistinctShortAndHaveNoWinAtHand) {
  for (const auto& [count, plies] : {std::pair(1, 0), {7, 1}, {1000, 4}, {1121, 5}, {20'000, 7}}) {
    std::set<std::uint64_t> keys;
    for (const Game& opening : choose_openings(count, std::nullopt, Rng(1))) {
      keys.insert(opening.board().key());
      ASSERT_EQ(opening.board().ply(), plies);
      ASSERT_EQ(opening.board().winning_moves(), 0U);
    }
    EXPECT_EQ(std::ssize(keys), count);
  }
}

TEST(Match, APlayerAgainstItselfScoresExactlyHalf) {
  Workers workers(2);
  const MatchResult models = play_match(*untrained(1), *untrained(1), {}, workers);
  EXPECT_EQ(models.all.games(), 2000U);
  EXPECT_THAT(models.pairs, ElementsAre(0, 0, 1000, 0, 0));
  EXPECT_EQ(models.distinct_games, 1000U);
  EXPECT_EQ(play_match(RandomPlayer(), RandomPlayer(), {}, workers).all.score(), 0.5);
}

TEST(Match, RepeatedGamesAreNoEvidence) {
  Workers workers(1);
  const MatchResult match = play_match(*untrained(1), *untrained(2), {.opening_plies = 0}, workers);
  EXPECT_EQ(match.distinct_games, 2U);
  EXPECT_FALSE(match.elo.is_conclusive());
}

TEST(Match, FindsTheStrongerSideOnAnyNumberOfThreads) {
  Workers one(1);
  Workers three(3);
  const MatchResult match = play_match(TakesAndBlocks(), RandomPlayer(), {}, one);
  EXPECT_GT(match.elo.low, 300);
  EXPECT_EQ(match.as_first.games(), 1000U);
  EXPECT_EQ(play_match(TakesAndBlocks(), RandomPlayer(), {}, three).all, match.all);
  EXPECT_EQ(play_match(RandomPlayer(), TakesAndBlocks(), {}, one).all.losses, match.all.wins);
}

TEST(PolicyPlayer, SamplesFromTheSoftmaxOfLegalColumnsAndExplores) {
  const auto network = fixed_scores({50, std::log(3.0F), 0, -50, -50, -50, -50});
  const auto share_of_column_2 = [&](MoveChoice choice, double explore) {
    const std::vector<Board> boards(20'000, board_of("111111"));
    std::vector<Rng> rngs;
    std::generate_n(std::back_inserter(rngs), boards.size(), [&] { return Rng(rngs.size()); });
    std::vector<Column> moves(boards.size());
    PolicyPlayer(network, choice, explore).choose(boards, rngs, moves);
    EXPECT_EQ(std::ranges::count(moves, 0), 0);
    return static_cast<double>(std::ranges::count(moves, 1)) / 20'000;
  };
  EXPECT_EQ(share_of_column_2(MoveChoice::highest, 0), 1);
  EXPECT_NEAR(share_of_column_2(MoveChoice::sampled, 0), 0.75, 0.01);
  EXPECT_NEAR(share_of_column_2(MoveChoice::highest, 0.3), 0.7 + (0.3 / 6), 0.01);
}

TEST(Habits, TellAOneColumnPlayerFromOthers) {
  Workers workers(2);
  const Habits careful = measure_habits(TakesAndBlocks(), workers);
  EXPECT_EQ(careful.takes, 1);
  EXPECT_EQ(careful.blocks, 1);
  EXPECT_FALSE(careful.is_collapsed());

  const Habits random = measure_habits(RandomPlayer(), workers);
  EXPECT_NEAR(random.blocks, 0.15, 0.03);
  EXPECT_FALSE(random.is_collapsed());

  const Habits stuck = measure_habits(
      PolicyPlayer(fixed_scores({0, 0, 0, 0, 1, 0, 0}), MoveChoice::highest, 0), workers);
  EXPECT_EQ(stuck.top_column(), 4);
  EXPECT_TRUE(stuck.is_collapsed());
}

}  // namespace
}  // namespace c4
