#include "train/device_checks.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/clocks.hpp"
#include "base/text.hpp"
#include "engine/softmax.hpp"
#include "nn/eigen/backend.hpp"
#include "nn/shapes.hpp"
#include "train/backends.hpp"

namespace c4 {
namespace {

/// For one call, after another that warms the device up.
double seconds_of(const std::function<void()>& work) {
  work();
  const double start = wall_clock();
  int calls = 0;
  for (; calls == 0 || wall_clock() - start < 0.2; ++calls) {
    work();
  }
  return (wall_clock() - start) / calls;
}

Lesson random_lesson(std::size_t size) {
  Rng rng(1);
  Lesson lesson;
  for (Board board; lesson.boards.size() < size;) {
    const Column move = random_move(board, rng);
    lesson.boards.push_back(board);
    lesson.targets.push_back({.move = move, .good = rng.below(4) > 0});
    lesson.policies.push_back(softmax({1, 2, 0, 3, 1, 2, 0}, board.playable()));
    lesson.values.push_back(static_cast<float>(rng.uniform(-1, 1)));
    board = board.after(move).is_over() ? Board() : board.after(move);
  }
  return lesson;
}

Tensors outputs_of(const Evaluator& network, std::span<const Board> boards) {
  std::vector<Evaluation> results(boards.size());
  network.evaluate(boards, results);
  Tensor outputs;
  for (const Evaluation& result : results) {
    outputs.values.insert(outputs.values.end(), result.scores.begin(), result.scores.end());
    outputs.values.push_back(result.value);
  }
  return {{"outputs", outputs}};
}

void check_network(std::vector<DeviceCheck>& checks, NetworkKind kind, Device device) {
  const Architecture architecture = build_architecture(
      {.kind = kind, .inputs = kind == NetworkKind::patterns ? Encoding::threats : Encoding::plain},
      {.value = true});
  const Tensors weights = initial_weights(architecture, Rng(2));
  const Lesson lesson = random_lesson(1024);
  const auto tested = open_backend(BackendKind::torch)(architecture, weights, device);
  const auto played = make_eigen_evaluator(architecture, weights);
  const auto outputs = [&](const Evaluator& network) { return outputs_of(network, lesson.boards); };
  checks.push_back(
      {.name = fmt::format("{} outputs", network_kind_names.of(kind)),
       .error = largest_gap(outputs(*tested), outputs(*played)),
       .limit = 1e-4,
       .speed = seconds_of([&] { outputs(*played); }) / seconds_of([&] { outputs(*tested); })});

  const BackendKind on_cpu = choose_backend(BackendKind::automatic, architecture, {});
  if (on_cpu == BackendKind::torch && !device.gpu) {
    return;  // it would be held to itself
  }
  const auto trained = open_backend(on_cpu)(architecture, weights, {});
  Workers one_thread(1);
  const double speed = seconds_of([&] { trained->backward(lesson, one_thread); }) /
                       seconds_of([&] { tested->backward(lesson, one_thread); });
  checks.push_back({.name = fmt::format("{} gradients", network_kind_names.of(kind)),
                    .error = largest_gap(tested->gradients(), trained->gradients()),
                    .limit = 1e-4,
                    .speed = speed});
}

/// With no chance in the moves or the labels, both paths play the same games and learn the same.
DeviceCheck check_stacked_round(Device device) {
  constexpr int members = 40;
  PopulationSettings settings{.architecture = build_architecture({.inputs = Encoding::threats}),
                              .members = members,
                              .learner = {.adam = {.epsilon = 1e-4},
                                          .explore = 0,
                                          .moves = MoveChoice::highest,
                                          .extra_good_moves = 20}};
  Workers one_thread(1);
  const auto separate = make_population(BackendKind::eigen, settings, Rng(3), one_thread);
  settings.device = device;
  const auto stacked = make_population(BackendKind::stacked, settings, Rng(3), one_thread);
  std::vector<Pairing> round;
  round.reserve(members / 2);
  for (int member = 0; member < members / 2; ++member) {
    round.push_back({.a = member, .b = members - 1 - member, .number = member});
  }
  for (Population* population : {separate.get(), stacked.get()}) {
    population->play(round, Rng(4));
    population->load(1, population->save(0));
  }
  DeviceCheck check{.name = "a stacked update of 40 members",
                    .limit = settings.learner.adam.rate / 100};
  for (int member = 0; member < members; ++member) {
    check.error = std::max(
        check.error, largest_gap(stacked->save(member).weights, separate->save(member).weights));
  }
  return check;
}

/// A game's luck is the same on any device, so only a near tie can make two of them differ.
DeviceCheck check_sampled_games(Device device) {
  const auto games_on = [](Device where) {
    const Architecture architecture = build_architecture({});
    Workers one_thread(1);
    const auto population = torch_module().make_stacked(
        {.architecture = architecture, .series_games = 1000, .device = where}, one_thread);
    population->load(0, {.weights = initial_weights(architecture, Rng(5))});
    population->play(std::array{Pairing{}}, Rng(6));
    return population->latest_games();
  };
  const std::vector<TensorGame> tested = games_on(device);
  const std::vector<TensorGame> expected = games_on({});
  DeviceCheck check{.name = "1,000 sampled games", .limit = 5};
  for (std::size_t i = 0; i < expected.size(); ++i) {
    check.error += tested.at(i).moves == expected[i].moves ? 0 : 1;
  }
  return check;
}

bool replays(const TensorGame& played) {
  Board board;
  for (const Column move : played.moves) {
    if (board.is_over() || move < 0 || move >= column_count || !board.can_play(move)) {
      return false;
    }
    board = board.after(move);
  }
  return board.is_over() && board.is_lost() == played.is_won;
}

/// Replays random games of the tensor engine on bitboards, and counts those that differ.
DeviceCheck check_tensor_engine(Device device) {
  constexpr int games = 100'000;
  constexpr int batch = 2000;
  Workers one_thread(1);
  const auto population =
      torch_module().make_stacked({.architecture = build_architecture({.hidden = {1}}),
                                   .series_games = batch,
                                   .learner = {.explore = 1, .extra_good_moves = 0},
                                   .device = device},
                                  one_thread);
  std::int64_t agreed = 0;
  for (int round = 0; round < games / batch; ++round) {
    population->play(std::array{Pairing{}}, Rng(round));
    agreed += std::ranges::count_if(population->latest_games(), replays);
  }
  return {.name = fmt::format("the rules in {} random games", with_commas(games)),
          .error = static_cast<double>(games - agreed)};
}

}  // namespace

double largest_gap(const Tensors& one, const Tensors& other) {
  double gap = 0;
  for (const auto& [name, tensor] : one) {
    const std::vector<float>& others = other.at(name).values;
    for (std::size_t i = 0; i < tensor.values.size(); ++i) {
      const double difference = std::abs(tensor.values[i] - others.at(i));
      gap = std::isnan(difference) ? INFINITY : std::max(gap, difference);
    }
  }
  return gap;
}

std::vector<DeviceCheck> check_device(Device device) {
  std::vector<DeviceCheck> checks;
  check_network(checks, NetworkKind::perceptron, device);
  check_network(checks, NetworkKind::residual, device);
  check_network(checks, NetworkKind::patterns, device);
  checks.push_back(check_tensor_engine(device));
  checks.push_back(check_stacked_round(device));
  if (device.gpu) {
    checks.push_back(check_sampled_games(device));
  }
  return checks;
}

}  // namespace c4
