#include "arena/ratings/scale.hpp"

#include <cmath>

#include "arena/players/players.hpp"
#include "lab/output/findings.hpp"
#include "lab/store/players.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

/// Plays the leftmost column that it can, as a collapsed model does; or helps its opponent.
class Simpleton final : public Player {
 public:
  explicit Simpleton(bool wants_to_lose = false) : wants_to_lose_(wants_to_lose) {}

  void choose(std::span<const Board> boards, std::span<Rng> /*rngs*/,
              std::span<Column> moves) const override {
    std::ranges::transform(boards, moves.begin(), [&](const Board& board) {
      const Bitboard bad = board.playable() & ~board.winning_moves() & ~board.their_threats();
      return first_column(wants_to_lose_ && bad != 0 ? bad : board.playable());
    });
  }
  [[nodiscard]] MoveScores scores(const Board& /*board*/) const override { return {}; }

 private:
  bool wants_to_lose_;
};

TEST(Scale, EachReferenceMeasuresAsItsFixedRating) {
  for (const Reference& reference : references().first(references().size() - 1)) {
    const auto player = make_player(built_in_player(std::string(reference.name)));
    EXPECT_NEAR(measure_rating(*player, 4000, 1, one_thread()).estimate, reference.rating, 20)
        << reference.name;
  }
}

TEST(Scale, NoRatingIsFarFromARung) {
  double below = 0;
  for (const Reference& reference : references()) {
    EXPECT_LT(reference.rating - below, reference.is_rung ? 170 : 300) << reference.name;
    below = reference.is_rung ? reference.rating : below;
  }
}

TEST(Scale, RatingsScatterAsTheirIntervalsSay) {
  const auto strong = make_player(find_player("best"));
  const auto middling = make_player(find_player("minimax:depth=3,heuristic=weighted"));
  const Simpleton collapsed;
  for (const Player* player : std::vector<const Player*>{&collapsed, &*middling, &*strong}) {
    constexpr int seeds = 60;
    const double truth = measure_rating(*player, 20'000, seeds, one_thread()).estimate;
    double squares = 0;
    for (int seed = 0; seed < seeds; ++seed) {
      const Rating rating = measure_rating(*player, 500, seed, one_thread());
      const double deviation = (*rating.high - *rating.low) / (2 * deviations_95);
      squares += std::pow((rating.estimate - truth) / deviation, 2);
    }
    EXPECT_NEAR(std::sqrt(squares / seeds), 1, 0.25);
  }
}

TEST(Scale, ACollapsedPlayerIsToldFromRandomAndOneThatHelpsItsOpponentIsBelowZero) {
  EXPECT_GT(measure_rating(Simpleton(), 2000, 1, one_thread()).low, 50);
  EXPECT_LT(measure_rating(Simpleton(true), 2000, 1, one_thread()).high, -100);
}

TEST(Scale, ASweepLeavesTheIntervalOpen) {
  const Rating rating =
      measure_rating(*make_player(find_player("best:search=20")), 2, 1, one_thread());
  EXPECT_EQ(rating.high, std::nullopt);
  EXPECT_LT(rating.low, rating.estimate);
}

TEST(Scale, ARatingIsPutBetweenItsNeighbours) {
  const auto around = [](double rating, double margin) {
    return rating_in_words({rating, rating - margin, rating + margin});
  };
  const double lookahead = fixed_rating(find_player("lookahead"))->estimate;
  EXPECT_EQ(around(-100, 20), "weaker than random");
  EXPECT_EQ(around(200, 20), "stronger than random, weaker than minimax at depth 1");
  EXPECT_EQ(around(lookahead + 10, 20), "about as strong as lookahead");
  EXPECT_EQ(around(lookahead + 10, 200), "too few games to tell it from lookahead");
  EXPECT_EQ(around(9000, 20), "about as strong as perfect play");
}

}  // namespace
}  // namespace c4
