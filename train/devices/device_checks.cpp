#include "train/devices/device_checks.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/clocks.hpp"
#include "engine/softmax.hpp"
#include "nn/eigen/backend.hpp"
#include "nn/networks/networks.hpp"
#include "train/devices/backends.hpp"
#include "train/devices/devices.hpp"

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
    lesson.policies.push_back(softmax({1, 2, 0, 3}, board.playable()));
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
    append(outputs.values, result.scores);
    outputs.values.push_back(result.value);
  }
  return {{"outputs", outputs}};
}

void check_network(std::string_view kind, Device device, const CheckReport& report) {
  const Architecture architecture = build_architecture(
      {.kind = kind, .inputs = kind == "patterns" ? Encoding::threats : Encoding::plain},
      {.value = true});
  const Tensors weights = initial_weights(architecture, Rng(2));
  const Lesson lesson = random_lesson(1024);
  const auto tested = open_backend(BackendKind::torch)(architecture, weights, device);
  const auto played = make_eigen_evaluator(architecture, weights);
  const auto outputs = [&](const Evaluator& network) { return outputs_of(network, lesson.boards); };
  report({.name = fmt::format("{} outputs", kind),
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
  report({.name = fmt::format("{} gradients", kind),
          .error = largest_gap(tested->gradients(), trained->gradients()),
          .limit = 1e-4,
          .speed = speed});
}

PopulationSettings round_of(std::string_view kind, std::string_view learner, int members,
                            int games) {
  return round_to_check(
      {.kind = kind, .inputs = Encoding::threats, .hidden = {32}, .blocks = 1, .channels = 8},
      learner, members, games);
}

/// Both draw the same luck, so they play the same games and learn the same, but for a near tie.
DeviceCheck check_stacked_round(std::string name, PopulationSettings settings, Device device) {
  DeviceCheck check{.name = std::move(name), .error = INFINITY, .limit = 1e-5};
  Workers one_thread(1);
  const BackendKind on_cpu = choose_backend(BackendKind::automatic, settings.architecture, {});
  for (std::uint64_t seed = 0; seed < 3 && !check.passed(); ++seed) {
    settings.device = {};
    const auto separate = make_population(on_cpu, settings, Rng(seed), one_thread);
    settings.device = device;
    const auto stacked = make_population(BackendKind::stacked, settings, Rng(seed), one_thread);
    check.error = gap_after_a_round(*stacked, *separate, settings, Rng(seed));
  }
  return check;
}

struct Gaps {
  double counts = 0;     ///< of wins, losses, moves and labels
  double gradients = 0;  ///< as a share of the largest
};

/// Every move is random, so that the games are the same however a network's sums are rounded.
Gaps gaps_in_random_games(int members, int games, Device device) {
  Workers one_thread(1);
  PopulationSettings settings = round_of("perceptron", "last-move", members, games);
  settings.learner.explore = 1;
  const auto separate = make_population(BackendKind::eigen, settings, Rng(3), one_thread);
  settings.device = device;
  settings.lesson_floats /= 12;
  const auto stacked = make_population(BackendKind::stacked, settings, Rng(3), one_thread);
  std::vector<Pairing> round(members);
  for (int member = 0; member < members; ++member) {
    round[member] = {.a = member, .b = member, .number = member};
  }
  const std::vector<SeriesResult> found = stacked->play(round, Rng(4));
  const std::vector<SeriesResult> wanted = separate->play(round, Rng(4));
  const auto gap = [](std::uint64_t a, std::uint64_t b) {
    return static_cast<double>(std::max(a, b) - std::min(a, b));
  };
  Gaps gaps;
  for (int member = 0; member < members; ++member) {
    const SeriesResult& one = found[member];
    const SeriesResult& other = wanted[member];
    gaps.counts += gap(one.tally.wins, other.tally.wins) +
                   gap(one.tally.losses, other.tally.losses) + gap(one.moves, other.moves) +
                   gap(one.loss.positions, other.loss.positions);
    const Tensors gradients = separate->save(member).optimiser.first_moments;
    gaps.gradients = std::max(
        gaps.gradients, largest_gap(stacked->save(member).optimiser.first_moments, gradients) /
                            largest_gap(gradients, zero_tensors(settings.architecture)));
  }
  return gaps;
}

void check_launches(std::string_view learner, const CheckReport& report) {
  const bool is_td = learner == "td";
  const LearnerSettings learning{.kind = learner};
  const NetworkShape shape =
      is_td ? NetworkShape{.kind = "patterns", .inputs = Encoding::threats, .hidden = {32}}
            : NetworkShape{};
  Workers one_thread(1);
  const auto population =
      make_population(BackendKind::stacked,
                      {.architecture = build_architecture(shape, learning.heads()),
                       .members = 4,
                       .series_games = 10,
                       .learner = learning},
                      Rng(5), one_thread);
  const LaunchCount count = torch_module().count_launches([&] {
    population->play(std::array{Pairing{.a = 0, .b = 1}, Pairing{.a = 2, .b = 3, .number = 1}},
                     Rng(6));
  });
  const std::string round = fmt::format(" in a round of {}", learner);
  report(
      {.name = "launches" + round, .error = 1.0 * count.launches, .limit = 64 + (8 * cell_count)});
  report({.name = "waits" + round, .error = 1.0 * count.waits, .limit = 1});
}

}  // namespace

void check_device(Device device, const CheckReport& report) {
  for (const std::string_view kind : networks().names()) {
    check_network(kind, device, report);
  }
  const bool has_bfloat16 = !device.gpu || this_machine().gpus()[*device.gpu].has_bfloat16;
  const Device as_in_a_run{device.gpu, has_bfloat16 ? Precision::bfloat16 : Precision::float32};
  if (device.gpu) {
    if (const std::optional<std::string> fault =
            find_kernel_fault(as_in_a_run, torch_module().launcher_of)) {
      throw std::runtime_error("the kernels cannot be used: " + *fault);
    }
    report({.name = "the check before a run"});
  }
  report({.name = "the rules in 100,000 random games",
          .error = gaps_in_random_games(1, 100'000, device).counts});
  report(check_stacked_round("a stacked update of 40 members",
                             round_of("perceptron", "last-move", 40, 20), device));
  report(check_stacked_round("a stacked update by td", round_of("patterns", "td", 8, 20), device));
  report(check_stacked_round("a stacked update of residual networks",
                             round_of("residual", "last-move", 4, 20), device));
  if (has_bfloat16) {
    // A card's library takes other paths for one product than for a batch of them.
    report({.name = "bfloat16 gradients",
            .error = gaps_in_random_games(1, 20'000, as_in_a_run).gradients,
            .limit = 0.05});
    report({.name = "bfloat16 gradients of 8 members",
            .error = gaps_in_random_games(8, 2000, as_in_a_run).gradients,
            .limit = 0.05});
  }
  if (!device.gpu) {
    check_launches("last-move", report);
    check_launches("td", report);
  }
}

}  // namespace c4
