#include <numeric>
#include <utility>

#include "engine/softmax.hpp"
#include "nn/eigen/backend.hpp"
#include "nn/model_file.hpp"
#include "nn/networks/networks.hpp"
#include "tests/support/helpers.hpp"
#include "train/devices/backends.hpp"

namespace c4 {
namespace {

/// Wide enough for zeros to be skipped. The lower the biases, the more zeros there are.
Model wide_model(Rng& rng) {
  const auto width = [&] { return 64 + static_cast<int>(rng.below(250)); };
  Model model{.architecture = build_architecture({.hidden = {width(), width()}}, {.value = true})};
  model.weights = initial_weights(model.architecture, rng);
  const auto shift = static_cast<float>(rng.uniform(-0.1, 0.1));
  for (const char* name : {"hidden1.bias", "hidden2.bias"}) {
    for (float& bias : model.weights[name].values) {
      bias += shift;
    }
  }
  return model;
}

RC_GTEST_PROP(Products, APositionsOutputsDoNotDependOnItsBatch, (std::uint64_t seed)) {
  Rng rng(seed);
  const Model model = wide_model(rng);
  const auto network = make_eigen_evaluator(model.architecture, model.weights);
  const std::vector<Board> boards = random_boards(1 + rng.below(20), rng);
  std::vector<Evaluation> together(boards.size());
  network->evaluate(boards, together);
  for (std::size_t i = 0; i < boards.size(); ++i) {
    Evaluation alone;
    network->evaluate({&boards[i], 1}, {&alone, 1});
    RC_ASSERT(alone.scores == together[i].scores);
    RC_ASSERT(alone.value == together[i].value);
  }
}

RC_GTEST_PROP(Products, RepeatsInABatchGetTheirOwnScoresAndCostLess, (std::uint64_t seed)) {
  Rng rng(seed);
  const Architecture architecture = build_architecture({.hidden = {32}}, {.policy = true});
  const auto network = make_eigen_evaluator(architecture, initial_weights(architecture, rng));
  const std::vector<Board> pool = random_boards(1 + rng.below(100), rng);
  std::vector<Board> boards(200 + rng.below(400));
  std::ranges::generate(boards, [&] { return pool[rng.below(pool.size())]; });
  std::vector<Evaluation> together(boards.size());
  std::uint64_t& work = multiply_adds_on_this_thread() = 0;
  network->evaluate(boards, together);
  const std::uint64_t merged = std::exchange(work, 0);
  for (std::size_t i = 0; i < boards.size(); ++i) {
    Evaluation alone;
    network->evaluate({&boards[i], 1}, {&alone, 1});
    RC_ASSERT(alone.scores == together[i].scores);
  }
  RC_ASSERT(merged < work);
}

TEST(Products, SkippingZerosGivesLibTorchsGradients) {
  int skipped = 0;
  Rng rng(1);
  for (int trial = 0; trial < 20; ++trial) {
    const Model model = wide_model(rng);
    Lesson lesson{.boards = random_boards(1 + rng.below(300), rng)};
    for (const Board& board : lesson.boards) {
      lesson.targets.push_back({.move = random_move(board, rng)});
      lesson.values.push_back(static_cast<float>(rng.uniform(-1, 1)));
    }
    const auto tuned = make_eigen_network(model.architecture, model.weights);
    const auto reference = open_backend(BackendKind::torch)(model.architecture, model.weights, {});
    const std::uint64_t before = multiply_adds_on_this_thread();
    EXPECT_NEAR(tuned->backward(lesson, one_thread()), reference->backward(lesson, one_thread()),
                1e-5);
    ASSERT_LT(largest_gap(tuned->gradients(), reference->gradients()), 1e-5);
    const std::size_t dense =
        3 * lesson.boards.size() * model.architecture.layers[1].weight_count();
    skipped += multiply_adds_on_this_thread() - before < dense ? 1 : 0;
  }
  EXPECT_GT(skipped, 3);
  EXPECT_LT(skipped, 17);
}

RC_GTEST_PROP(Softmax, AgreesWithTheLibrarysExponential, (std::uint64_t seed)) {
  Rng rng(seed);
  const Bitboard moves = random_position(rng).board().playable();
  const double reach = std::pow(10, rng.uniform(-1, 2.5));
  ColumnScores scores{};
  std::ranges::generate(scores, [&] { return rng.uniform(-reach, reach); });
  std::array<double, column_count> exact{};
  const float top = scores[highest_column(scores, moves)];
  for_each_column(moves, [&](Column c) { exact[c] = std::exp(double{scores[c] - top}); });
  const double sum = std::accumulate(exact.begin(), exact.end(), 0.0);
  const ColumnScores shares = softmax(scores, moves);
  for (Column column = 0; column < column_count; ++column) {
    RC_ASSERT(std::abs(shares[column] - (exact[column] / sum)) <= (1e-6 * exact[column]) + 1e-37);
  }
}

TEST(Softmax, DrawsFollowTheSharesAndAreLegalEvenFromNaN) {
  const Bitboard legal = board_of("111111777777").playable();
  const ColumnScores shares = softmax({9, 0, 1, 2, -99, 1, 9}, legal);
  ColumnScores seen{};
  Rng rng(1);
  for (int draw = 0; draw < 20'000; ++draw) {
    seen.at(sampled_column(shares, legal, rng)) += 1 / 20'000.0F;
  }
  EXPECT_THAT(seen, testing::Pointwise(testing::FloatNear(0.01), shares));
  EXPECT_EQ(seen[0] + seen[4] + seen[6], 0);
  EXPECT_EQ(sampled_column(softmax({0, 0, NAN}, legal), legal, rng), 1);
}

RC_GTEST_PROP(Softmax, GamesThatDrawTogetherDrawAsEachWouldAlone, (std::uint64_t seed)) {
  Rng rng(seed);
  const std::vector<Board> boards = random_boards(8, rng);
  std::array<ColumnScores, 8> scores{};
  SoftmaxDraws<EightLanes> draws;
  for (int game = 0; game < 8; ++game) {
    std::ranges::generate(scores[game], [&] { return rng.uniform(-4, 4); });
    Rng own = Rng(seed).stream(game);
    draws.set(game, scores[game], boards[game].playable(), own);
  }
  draws.draw();
  for (int game = 0; game < 8; ++game) {
    const Bitboard legal = boards[game].playable();
    Rng own = Rng(seed).stream(game);
    RC_ASSERT(draws.move(game, scores[game], legal) ==
              sampled_column(softmax(scores[game], legal), legal, own));
  }
}

}  // namespace
}  // namespace c4
