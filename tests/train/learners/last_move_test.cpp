#include <map>
#include <set>

#include "nn/eigen/backend.hpp"
#include "nn/networks/networks.hpp"
#include "tests/support/helpers.hpp"
#include "train/learners/learner.hpp"
#include "train/learners/teaching.hpp"
#include "train/populations/host_population.hpp"

namespace c4 {
namespace {

std::vector<Label> label_moves(const Game& finished, int extra_good_moves, Rng rng) {
  std::vector<Label> labels;
  for_each_label(finished.board(), extra_good_moves, rng,
                 [&](Label label) { labels.push_back(label); });
  return labels;
}

std::unique_ptr<Learner> small_learner(const LearnerSettings& settings = {}) {
  const Architecture architecture = build_architecture({.hidden = {16}});
  return make_learner(make_eigen_network(architecture, initial_weights(architecture, Rng(1))),
                      settings);
}

TEST(LastMoveRule, AShortGameLabelsAllTheWinnersMoves) {
  EXPECT_THAT(label_moves(parse_position("1212121"), 5, Rng(1)),
              testing::UnorderedElementsAre(Label{0, true}, Label{2, true}, Label{4, true},
                                            Label{6, true}, Label{5, false}));
}

TEST(LastMoveRule, ADrawTeachesNothing) {
  EXPECT_TRUE(label_moves(parse_position(drawn_game), 5, Rng(1)).empty());
  const auto learner = small_learner();
  learner->learn(std::array{SeatedGame{.game = parse_position("1212121")}}, std::nullopt,
                 one_thread());
  const NetworkState before = learner->save();
  learner->learn(std::array{SeatedGame{.game = parse_position(drawn_game)}}, std::nullopt,
                 one_thread());
  EXPECT_TRUE(learner->save() == before);
}

RC_GTEST_PROP(LastMoveRule, LabelsTheLastTwoMovesAndFiveMoreOfTheWinners, (std::uint64_t seed)) {
  const Game game = random_game(Rng(seed));
  RC_PRE(game.status() != Status::draw);
  const int last = game.board().ply() - 1;
  std::set<int> good;
  std::vector<int> bad;
  for (const Label& label : label_moves(game, 5, Rng(seed))) {
    if (label.good) {
      RC_ASSERT(good.insert(label.ply).second && (last - label.ply) % 2 == 0);
    } else {
      bad.push_back(label.ply);
    }
  }
  RC_ASSERT(bad == std::vector{last - 1});
  RC_ASSERT(*good.rbegin() == last);
  RC_ASSERT(std::ssize(good) == 1 + std::min(5, last / 2));
}

TEST(LastMoveRule, PicksEachEarlierMoveEquallyOften) {
  const Game game = parse_position("211131416572345677654327654322345677654321");
  std::map<int, int> picks;
  for (int seed = 0; seed < 4000; ++seed) {
    for (const Label& label : label_moves(game, 5, Rng(seed))) {
      ++picks[label.ply];
    }
  }
  for (int ply = 1; ply < 41; ply += 2) {
    EXPECT_NEAR(picks[ply], 1000, 100) << "ply " << ply;
  }
}

TEST(LastMoveLearner, MakesGoodMovesMoreLikelyAndBadOnesLess) {
  const auto learner = small_learner({.explore = 0, .moves = MoveChoice::highest});
  const auto move_at = [&](std::string_view position) {
    Rng rng;
    Column move = 0;
    learner->player().choose(std::array{board_of(position)}, {&rng, 1}, {&move, 1});
    return move + 1;
  };
  const auto teach = [&](Seat seat) {
    for (int i = 0; i < 200; ++i) {
      learner->learn(std::array{SeatedGame{.game = parse_position("1212131")}}, seat, one_thread());
    }
  };
  teach(Seat::a);
  EXPECT_EQ(move_at("121213"), 1);
  // The winner's lessons have made column 1 the favourite; here it loses.
  for (int i = 0; i < 600; ++i) {
    learner->learn(std::array{SeatedGame{.game = parse_position("2121212")}}, Seat::b,
                   one_thread());
  }
  EXPECT_NE(move_at("21212"), 1);
}

TEST(LastMoveLearner, LearnsFromItsOwnMovesOrFromBoth) {
  const std::array games{SeatedGame{.game = parse_position("1212121"), .first = Seat::b}};
  EXPECT_EQ(small_learner()->learn(games, Seat::b, one_thread()).positions, 4U);
  EXPECT_EQ(small_learner()->learn(games, Seat::a, one_thread()).positions, 1U);
  EXPECT_EQ(small_learner()->learn(games, std::nullopt, one_thread()).positions, 5U);
  EXPECT_EQ(
      small_learner({.learn_from = LearnFrom::both})->learn(games, Seat::a, one_thread()).positions,
      5U);
}

TEST(Series, BothMembersUpdateAfterEachGameOrOnce) {
  for (const auto& [update, steps] : {std::pair(UpdateAfter::game, 9), {UpdateAfter::series, 1}}) {
    std::vector<std::unique_ptr<Learner>> members(3);
    std::ranges::generate(members, [&] { return small_learner({.update = update}); });
    Workers workers(1);
    HostPopulation population(std::move(members), 9, 9, workers);
    const Tally tally = population.play(std::array{Pairing{0, 2}}, Rng(1)).front().tally;
    ASSERT_EQ(tally.wins + tally.losses, 9U);
    EXPECT_EQ(population.save(0).optimiser.steps, steps);
    EXPECT_EQ(population.save(1).optimiser.steps, 0);
    EXPECT_EQ(population.save(2).optimiser.steps, steps);
  }
}

}  // namespace
}  // namespace c4
