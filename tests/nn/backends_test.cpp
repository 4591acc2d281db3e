#include "train/devices/backends.hpp"

#include <cmath>

#include "engine/softmax.hpp"
#include "nn/eigen/backend.hpp"
#include "nn/networks/networks.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

std::vector<Evaluation> outputs(const Evaluator& network, const std::vector<Board>& boards) {
  std::vector<Evaluation> results(boards.size());
  network.evaluate(boards, results);
  return results;
}

Lesson random_lesson(Loss loss, std::size_t size, Rng rng) {
  Lesson lesson{.loss = loss, .boards = random_boards(size - 1, rng)};
  lesson.boards.push_back(board_of(std::string_view(drawn_game).substr(0, 41)));  // one legal move
  for (const Board& board : lesson.boards) {
    lesson.targets.push_back({.move = random_move(board, rng), .good = rng.below(3) > 0});
  }
  return lesson;
}

/// With targets for whichever heads there are.
Lesson lesson_for(Heads heads, std::size_t size, Rng rng) {
  Lesson lesson{.boards = random_boards(size, rng)};
  for (const Board& board : lesson.boards) {
    ColumnScores logits{};
    std::ranges::generate(logits, [&] { return rng.uniform(-3, 3); });
    if (heads.policy) {
      lesson.policies.push_back(softmax(logits, board.playable()));
    }
    if (heads.value) {
      lesson.values.push_back(static_cast<float>(rng.uniform(-1, 1)));
    }
  }
  return lesson;
}

struct Twins {
  explicit Twins(const NetworkShape& shape, Rng rng, Heads heads = {})
      : architecture(build_architecture(shape, heads)),
        weights(initial_weights(architecture, rng)),
        eigen(open_backend(BackendKind::eigen)(architecture, weights, {})),
        torch(open_backend(BackendKind::torch)(architecture, weights, {})) {}

  Architecture architecture;
  Tensors weights;
  std::unique_ptr<TrainableNetwork> eigen;
  std::unique_ptr<TrainableNetwork> torch;
};

TEST(Encoding, PlanesAreRowsFromTheBottomForTheSideToMove) {
  std::vector<int> active;
  for_each_active_input(board_of("44556"), Encoding::threats, [&](int i) { active.push_back(i); });
  EXPECT_THAT(active, testing::UnorderedElementsAre(10, 11,            // O, who moves
                                                    45, 46, 47,        // X
                                                    126 + 2, 126 + 6,  // X's winning cells
                                                    168, 169, 170, 168 + 17, 168 + 18, 168 + 12,
                                                    174,    // playable
                                                    210));  // the turn
}

TEST(Shapes, TheDefaultIs85By128By128By7) {
  EXPECT_EQ(build_architecture({}).parameter_count(), (86 * 128) + (129 * 128) + (129 * 7));
}

TEST(EigenAgainstTorch, OutputsAgreeForEveryKindOfNetwork) {
  const std::vector<Board> boards = random_boards(300, Rng(1));
  for (const std::string_view kind : networks().names()) {
    for (const Encoding inputs : {Encoding::plain, Encoding::threats}) {
      const Architecture architecture = build_architecture(
          {.kind = kind, .inputs = inputs, .hidden = {33, 17}, .channels = 5}, {.value = true});
      const Tensors weights = initial_weights(architecture, Rng(2));
      const auto tuned = outputs(*make_eigen_evaluator(architecture, weights), boards);
      const auto reference =
          outputs(*open_backend(BackendKind::torch)(architecture, weights, {}), boards);
      EXPECT_NE(reference[0].scores, reference[1].scores);
      for (std::size_t i = 0; i < boards.size(); ++i) {
        EXPECT_THAT(tuned[i].scores,
                    testing::Pointwise(testing::FloatNear(1e-5), reference[i].scores));
        EXPECT_NEAR(tuned[i].value, reference[i].value, 1e-5);
      }
    }
  }
}

RC_GTEST_PROP(EigenAgainstTorch, LossesAndGradientsAgree, (std::uint64_t seed)) {
  Rng rng(seed);
  NetworkShape shape{.inputs = rng.below(2) == 0 ? Encoding::plain : Encoding::threats,
                     .hidden = std::vector<int>(1 + rng.below(3))};
  std::ranges::generate(shape.hidden, [&] { return 1 + rng.below(70); });
  const Twins twins(shape, rng);
  const Loss loss = rng.below(2) == 0 ? Loss::complement : Loss::ascent;
  const Lesson lesson = random_lesson(loss, 2 + rng.below(450), rng);
  RC_ASSERT(std::abs(twins.eigen->backward(lesson, one_thread()) -
                     twins.torch->backward(lesson, one_thread())) < 1e-5);
  RC_ASSERT(largest_gap(twins.eigen->gradients(), twins.torch->gradients()) < 1e-5);
  RC_ASSERT(largest_gap(twins.eigen->gradients(), zero_tensors(twins.architecture)) > 1e-4);
}

RC_GTEST_PROP(EigenAgainstTorch, PoliciesValuesAndPatternsAgree, (std::uint64_t seed)) {
  Rng rng(seed);
  const auto upto = [&](int most) { return 1 + static_cast<int>(rng.below(most)); };
  const Heads heads =
      std::array{Heads{true, true}, Heads{false, true}, Heads{true, false}}[rng.below(3)];
  const Twins twins({.kind = upto(3) == 1 ? "perceptron" : "patterns",
                     .inputs = upto(2) == 1 ? Encoding::plain : Encoding::threats,
                     .hidden = std::vector<int>(upto(2), 8 + upto(20)),
                     .patterns = {.groups = upto(18), .cells = 3 + upto(2), .width = 16 * upto(3)}},
                    rng, heads);
  const Lesson lesson = lesson_for(heads, upto(60), rng);
  RC_ASSERT(std::abs(twins.eigen->backward(lesson, one_thread()) -
                     twins.torch->backward(lesson, one_thread())) < 1e-5);
  RC_ASSERT(largest_gap(twins.eigen->gradients(), twins.torch->gradients()) < 1e-5);
  RC_ASSERT(largest_gap(twins.eigen->gradients(), zero_tensors(twins.architecture)) > 1e-4);
}

TEST(EigenAgainstTorch, ResidualNetworksAgreeAndLearnAlike) {
  // Channels that fill registers go by Winograd's method, and the others the plain way.
  for (const int channels : {3, 16, 48}) {
    const Heads heads{.value = channels != 3};
    const Twins twins({.kind = "residual", .inputs = Encoding::threats, .channels = channels},
                      Rng(channels), heads);
    for (const std::size_t size : {1, 20}) {
      const Lesson lesson = lesson_for(heads, size, Rng(size));
      EXPECT_NEAR(twins.eigen->backward(lesson, one_thread()),
                  twins.torch->backward(lesson, one_thread()), 1e-5);
      EXPECT_LT(largest_gap(twins.eigen->gradients(), twins.torch->gradients()), 1e-5);
      const Tensors gradients = twins.eigen->gradients();
      EXPECT_GT(std::ranges::max(gradients.at("block1.first.weight").values), 1e-4);
      for (TrainableNetwork* network : {twins.eigen.get(), twins.torch.get()}) {
        network->update({.rate = 0.01, .epsilon = 1e-2}, one_thread());
      }
    }
    EXPECT_LT(largest_gap(twins.eigen->save().weights, twins.torch->save().weights), 1e-5);
  }
}

TEST(EigenAgainstTorch, LargeLessonsOnSeveralThreadsMoveTheTablesAlike) {
  const Twins twins({.kind = "patterns", .inputs = Encoding::threats, .hidden = {8}}, Rng(1),
                    {.value = true});
  const AdamSettings adam{.epsilon = 1e-4, .table_boost = 5};
  Workers threads(3);
  for (int step = 0; step < 2; ++step) {
    const Lesson lesson = lesson_for({.value = true}, 1700, Rng(step));
    for (TrainableNetwork* network : {twins.eigen.get(), twins.torch.get()}) {
      network->backward(lesson, threads);
      network->update(adam, threads);
    }
  }
  EXPECT_GT(largest_gap(twins.eigen->save().weights, twins.weights), 3 * adam.rate);
  EXPECT_LT(largest_gap(twins.eigen->save().weights, twins.torch->save().weights), 1e-5);
}

TEST(EigenAgainstTorch, UpdatesAgreeAndStateMovesBetweenThem) {
  const Twins twins({}, Rng(3));
  const AdamSettings adam{.rate = 0.002, .beta1 = 0.8, .beta2 = 0.99, .epsilon = 1e-6};
  for (int step = 0; step < 10; ++step) {
    if (step == 5) {
      const NetworkState eigen_state = twins.eigen->save();
      twins.eigen->load(twins.torch->save());
      twins.torch->load(eigen_state);
    }
    for (TrainableNetwork* network : {twins.eigen.get(), twins.torch.get()}) {
      network->backward(random_lesson(Loss::complement, 200, Rng(step)), one_thread());
      network->update(adam, one_thread());
    }
  }
  const NetworkState tuned = twins.eigen->save();
  const NetworkState reference = twins.torch->save();
  EXPECT_GT(largest_gap(tuned.weights, twins.weights), 1e-2);
  EXPECT_LT(largest_gap(tuned.weights, reference.weights), 1e-5);
  EXPECT_LT(largest_gap(tuned.optimiser.first_moments, reference.optimiser.first_moments), 1e-6);
  EXPECT_EQ(tuned.optimiser.steps, 10);
  EXPECT_EQ(reference.optimiser.steps, 10);
}

TEST(Losses, HaveTheirStatedValuesAndIgnoreFullColumns) {
  const Twins twins({}, Rng(1));
  for (TrainableNetwork* network : {twins.eigen.get(), twins.torch.get()}) {
    network->load({.weights = zero_tensors(twins.architecture)});
    const auto loss = [&](Loss kind, bool good) {
      return network->backward({kind, {board_of("111111")}, {{.move = 3, .good = good}}},
                               one_thread());
    };
    EXPECT_NEAR(loss(Loss::complement, true), -std::log(1.0 / 6), 1e-6);
    EXPECT_NEAR(loss(Loss::complement, false), -std::log(5.0 / 6), 1e-6);
    EXPECT_NEAR(loss(Loss::ascent, false), std::log(1.0 / 6), 1e-6);
  }
}

TEST(Losses, StayFiniteForABadMoveOfProbabilityOne) {
  const Twins twins({}, Rng(1));
  Tensors weights = zero_tensors(twins.architecture);
  weights["policy.bias"].values[3] = 500;
  for (TrainableNetwork* network : {twins.eigen.get(), twins.torch.get()}) {
    network->load({.weights = weights});
    EXPECT_NEAR(network->backward({Loss::complement, {Board()}, {{.move = 3, .good = false}}},
                                  one_thread()),
                500 - std::log(6), 1e-3);
    EXPECT_NEAR(network->gradients()["policy.bias"].values[3], 1, 1e-4);
  }
}

}  // namespace
}  // namespace c4
