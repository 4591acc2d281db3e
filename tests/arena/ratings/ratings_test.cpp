#include "arena/ratings/ratings.hpp"

#include <cmath>
#include <iostream>
#include <numeric>

#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

Encounter encounter_of(int a, int b, std::vector<std::uint8_t> half_points) {
  Encounter match{.a = a, .b = b, .result = {.distinct_pairs = half_points.size()}};
  for (const int halves : half_points) {
    match.result.all.wins += halves / 2;
    match.result.all.draws += halves % 2;
    match.result.all.losses += (4 - halves) / 2;
  }
  match.half_points = std::move(half_points);
  return match;
}

Encounter encounter(int a, int b, const PairCounts& pairs) {
  std::vector<std::uint8_t> half_points;
  for (std::size_t halves = 0; halves < pairs.size(); ++halves) {
    half_points.insert(half_points.end(), pairs.at(halves), halves);
  }
  return encounter_of(a, b, half_points);
}

TEST(Ratings, TwoPlayersGetTheirMatchsEloAndInterval) {
  const std::array match{encounter(0, 1, {34, 54, 63, 64, 75})};
  const Rating anchored = rate_field(2, match, 1)[0];
  EXPECT_NEAR(anchored.estimate, 55.58, 0.01);
  EXPECT_NEAR(*anchored.high - *anchored.low, 2 * 27.65, 2);
  EXPECT_NEAR(rate_field(2, match)[1].estimate, -55.58 / 2, 0.01);
}

TEST(Ratings, ASweepSetsNoLimitAndMoreOfItOnlyNarrowsTheInterval) {
  const auto field = [](std::uint64_t pairs, std::optional<int> anchor) {
    const PairCounts sweep{0, 0, 0, 0, pairs};
    const PairCounts close{pairs / 5, 0, 2 * pairs / 5, 0, 2 * pairs / 5};
    return rate_field(
        3, std::array{encounter(0, 1, sweep), encounter(0, 2, sweep), encounter(1, 2, close)},
        anchor);
  };
  EXPECT_EQ(field(5, std::nullopt)[0].high, std::nullopt);
  EXPECT_EQ(field(5, std::nullopt)[1].low, std::nullopt);
  EXPECT_GT(field(5, std::nullopt)[0].low, 0);
  EXPECT_GT(field(100, std::nullopt)[0].low, field(5, std::nullopt)[0].low);

  const std::vector<Rating> anchored = field(100, 2);
  EXPECT_EQ(anchored[0].high, std::nullopt);
  EXPECT_NEAR(anchored[1].estimate, 70.4, 0.5);  // a score of 60%
  EXPECT_LT(*anchored[1].high - *anchored[1].low, 120);
}

RC_GTEST_PROP(Ratings, AnyResultsGiveEstimatesInsideTheirIntervals, ()) {
  const int players = *rc::gen::inRange(2, 9);
  const auto pairs = *rc::gen::element<std::uint64_t>(1, 3, 2000);
  std::vector<Encounter> encounters;
  for (int a = 0; a < players; ++a) {
    for (int b = a + 1; b < players; ++b) {
      PairCounts counts{};
      counts.at(*rc::gen::element(0, 2, 4, 4, 4, 4, 4, 4)) = pairs - 1;
      ++counts.at(*rc::gen::element(0, 1, 3, 4, 4, 4, 4, 4));
      encounters.push_back(encounter(a, b, counts));
    }
  }
  double sum = 0;
  for (const auto& [estimate, low, high] : rate_field(players, encounters)) {
    RC_ASSERT(low.value_or(-9e4) < estimate && estimate < high.value_or(9e4));
    sum += estimate;
  }
  RC_ASSERT(std::abs(sum) < 1e-6);
}

/// Round robins between players whose true ratings are drawn anew each time.
struct SimulatedField {
  int players = 3;
  double span = 300;  ///< of the true ratings
  int games = 200;
  bool is_anchored = false;
  double draws = 0;         ///< the share of an even match's games
  double opening_luck = 0;  ///< the share of a game's chance that its opening fixes for each player

  /// The share of intervals that hold the truth, over about so many.
  [[nodiscard]] double coverage(int intervals) const {
    int held = 0;
    int all = 0;
    int open = 0;
    for (Rng rng(players + games); all < intervals;) {
      std::vector<double> truth(players);
      std::ranges::generate(truth, [&] { return rng.uniform(0, span); });
      const double zero =
          is_anchored ? truth[0] : std::reduce(truth.begin(), truth.end()) / players;
      const std::vector<Rating> ratings =
          rate_field(players, play(truth, rng), is_anchored ? std::optional(0) : std::nullopt);
      for (int player = is_anchored ? 1 : 0; player < players; ++player, ++all) {
        const auto& [estimate, low, high] = ratings[player];
        const double real = truth[player] - zero;
        held += low.value_or(real) <= real && real <= high.value_or(real) ? 1 : 0;
        open += low && high ? 0 : 1;
      }
    }
    std::cout << *this
              << fmt::format(": {:.1f}% of {} hold, {:.0f}% are open\n", 100.0 * held / all, all,
                             100.0 * open / all);
    return static_cast<double>(held) / all;
  }

  friend std::ostream& operator<<(std::ostream& out, const SimulatedField& field) {
    return out << fmt::format("{} players over {} Elo, {} games, anchored {}, draws {}, luck {}",
                              field.players, field.span, field.games, field.is_anchored,
                              field.draws, field.opening_luck);
  }

 private:
  /// From 0 to 1, and low is good for a. Each player's stream is the same in all its matches.
  [[nodiscard]] double chance(Rng of_a, Rng of_b, Rng& rng) const {
    const double fresh = rng.uniform();
    if (opening_luck > 0 && rng.uniform() < opening_luck) {
      return rng.below(2) == 0 ? 1 - of_a.uniform() : of_b.uniform();
    }
    return fresh;
  }

  [[nodiscard]] std::vector<Encounter> play(std::span<const double> truth, Rng& rng) const {
    const Rng luck(rng.next());
    std::vector<Encounter> encounters;
    for (int a = 0; a < players; ++a) {
      for (int b = a + 1; b < players; ++b) {
        const double score = 1 / (1 + std::pow(10, (truth[b] - truth[a]) / 400));
        const double half_of_draws = 2 * draws * score * (1 - score);
        std::vector<std::uint8_t> half_points(games / 2);
        for (int game = 0; game < games; ++game) {
          const double draw = chance(luck.stream(a).stream(game), luck.stream(b).stream(game), rng);
          half_points[game / 2] +=
              (draw < score - half_of_draws ? 1 : 0) + (draw < score + half_of_draws ? 1 : 0);
        }
        encounters.push_back(encounter_of(a, b, half_points));
      }
    }
    return encounters;
  }
};

class Coverage : public testing::TestWithParam<SimulatedField> {};

TEST_P(Coverage, IntervalsHoldTheTruthAbout95TimesIn100) {
  EXPECT_THAT(GetParam().coverage(GetParam().players < 64 ? 6000 : 2000),
              AllOf(testing::Ge(0.93), testing::Le(0.98)));
}

INSTANTIATE_TEST_SUITE_P(Ratings, Coverage,
                         testing::ValuesIn(std::vector<SimulatedField>{
                             {},
                             {.games = 10},
                             {.draws = 0.4},
                             {.span = 1500, .games = 10},
                             {.span = 1500},
                             {.span = 1500, .games = 10, .is_anchored = true},
                             {.span = 1500, .is_anchored = true},
                             {.players = 16, .span = 2000, .games = 10},
                             {.players = 16, .span = 2000, .draws = 0.2},
                             {.players = 16, .span = 4000, .games = 40, .is_anchored = true},
                             {.players = 16, .span = 600, .opening_luck = 0.6},
                             {.players = 16, .span = 600, .games = 40, .opening_luck = 0.6},
                             {.players = 64, .span = 2500, .games = 20}}));

}  // namespace
}  // namespace c4
