#include <cmath>

#include "nn/eigen/backend.hpp"
#include "nn/networks/networks.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

struct InBothPrecisions {
  InBothPrecisions(const Architecture& architecture, const Tensors& weights)
      : exact(make_eigen_network(architecture, weights, Precision::float32)),
        rounded(make_eigen_network(architecture, weights, Precision::int16)) {}

  std::unique_ptr<TrainableNetwork> exact, rounded;
};

std::vector<float> scores_in(const Evaluator& network, std::span<const Board> boards) {
  std::vector<Evaluation> results(boards.size());
  network.evaluate(boards, results);
  std::vector<float> all;
  for (const Evaluation& result : results) {
    append(all, result.scores);
  }
  return all;
}

/// The length of their difference, as a share of the second's.
double relative_gap(std::span<const float> found, std::span<const float> wanted) {
  double gap = 0;
  double size = 0;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    gap += std::pow(double{found[i]} - wanted[i], 2);
    size += std::pow(double{wanted[i]}, 2);
  }
  return std::sqrt(gap / size);
}

Architecture any_shape(Rng& rng) {
  const auto width = [&] { return 46 + static_cast<int>(rng.below(260)); };
  return build_architecture({.kind = rng.below(2) == 0 ? "perceptron" : "patterns",
                             .inputs = rng.below(2) == 0 ? Encoding::plain : Encoding::threats,
                             .hidden = {width(), width()},
                             .patterns = {.groups = 1 + static_cast<int>(rng.below(20)),
                                          .cells = 4,
                                          .width = 16 << rng.below(2)}});
}

Lesson any_lesson(std::size_t size, Rng& rng) {
  Lesson lesson{.boards = random_boards(size, rng)};
  for (const Board& board : lesson.boards) {
    lesson.targets.push_back({.move = random_move(board, rng)});
  }
  return lesson;
}

RC_GTEST_PROP(FixedPoint, OutputsAreCloseToFloatsAtAnyScaleAndInAnyBatch, (std::uint64_t seed)) {
  Rng rng(seed);
  const Architecture architecture = any_shape(rng);
  Tensors weights = initial_weights(architecture, rng);
  for (auto& [name, tensor] : weights) {
    const auto scale = static_cast<float>(std::pow(10, rng.uniform(-3, 3)));
    std::ranges::for_each(tensor.values, [&](float& weight) { weight *= scale; });
  }
  const InBothPrecisions both(architecture, weights);
  const std::vector<Board> boards = random_boards(2 + rng.below(20), rng);
  const std::vector<float> together = scores_in(*both.rounded, boards);
  RC_ASSERT(relative_gap(together, scores_in(*both.exact, boards)) < 0.02);
  RC_ASSERT(std::ranges::equal(scores_in(*both.rounded, std::span(boards).last(1)),
                               std::span(together).last(column_count)));
}

/// Equal weights and equal inputs make a sum as large as its bound.
TEST(FixedPoint, TheLargestSumsDoNotOverflow) {
  const std::vector<Board> boards{board_of(std::string_view(drawn_game).substr(0, 41))};
  for (const std::string_view kind : {"perceptron", "patterns"}) {
    const Architecture architecture = build_architecture({.kind = kind, .hidden = {128, 300, 64}});
    Tensors weights = zero_tensors(architecture);
    for (auto& [name, tensor] : weights) {
      std::ranges::fill(tensor.values, 0.5F);
    }
    const InBothPrecisions both(architecture, weights);
    EXPECT_LT(relative_gap(scores_in(*both.rounded, boards), scores_in(*both.exact, boards)), 0.01);
  }
}

TEST(FixedPoint, GradientsAreCloseToFloatsAndTheSameOnAnyThreads) {
  Rng rng(1);
  Workers threads(3);
  for (int trial = 0; trial < 12; ++trial) {
    const Architecture architecture = any_shape(rng);
    const InBothPrecisions both(architecture, initial_weights(architecture, rng));
    const Lesson lesson = any_lesson(100 + rng.below(700), rng);
    EXPECT_NEAR(both.rounded->backward(lesson, one_thread()),
                both.exact->backward(lesson, one_thread()), 1e-4);
    const Tensors found = both.rounded->gradients();
    EXPECT_NE(found, both.exact->gradients());
    for (const auto& [name, wanted] : both.exact->gradients()) {
      // Most of this gap is from units so near zero that the rounding switches them.
      EXPECT_LT(relative_gap(found.at(name).values, wanted.values), 0.08) << name;
    }
    both.rounded->backward(lesson, threads);
    EXPECT_EQ(both.rounded->gradients(), found);
  }
}

TEST(FixedPoint, AWeightThatIsNoNumberShowsInTheOutputs) {
  for (const std::string_view kind : {"perceptron", "patterns"}) {
    const Architecture architecture = build_architecture({.kind = kind});
    for (const Layer& layer : architecture.layers) {
      Tensors weights = initial_weights(architecture, Rng(1));
      weights.at(layer.weight_name()).values[0] = NAN;
      const auto network = make_eigen_network(architecture, weights, Precision::int16);
      EXPECT_TRUE(std::isnan(scores_in(*network, std::array{board_of("44")})[0])) << layer.name;
    }
  }
}

}  // namespace
}  // namespace c4
