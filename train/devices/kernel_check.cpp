#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "train/devices/backends.hpp"
#include "train/devices/device_checks.hpp"

namespace c4 {
namespace {

bool agrees_with_the_host(std::string_view kind, Device device, const Launcher& launcher, Rng rng) {
  Workers one_thread(1);
  const NetworkShape shape{.kind = kind == "td" ? "patterns" : "perceptron",
                           .inputs = Encoding::threats,
                           .hidden = {12},
                           .patterns = {.groups = 9, .cells = 4}};
  PopulationSettings settings = round_to_check(shape, kind, 4, 5);
  const bool is_rough = device.precision == Precision::bfloat16;
  if (is_rough) {  // no move or target may then hang on which of two sums is higher
    settings.learner.explore = 1;
    settings.learner.lambda = 0;
  }
  settings.device.precision = device.precision;
  const auto on_host = make_population(BackendKind::stacked, settings, rng, one_thread);
  settings.device = device;
  const auto tested = torch_module().make_stacked(settings, one_thread, launcher, nullptr);
  load_first_weights(*tested, settings.architecture, rng);
  return gap_after_a_round(*tested, *on_host, settings, rng) < (is_rough ? 1e-3 : 1e-5);
}

}  // namespace

PopulationSettings round_to_check(const NetworkShape& shape, std::string_view kind, int members,
                                  int games) {
  const LearnerSettings learner{.kind = kind, .adam = {.rate = 0.01, .epsilon = 0.01}};
  return {.architecture = build_architecture(shape, learner.heads()),
          .members = members,
          .series_games = games,
          .learner = learner};
}

double gap_after_a_round(Population& one, Population& other, const PopulationSettings& settings,
                         Rng rng) {
  std::vector<Pairing> round(std::max(1, settings.members / 2));
  for (int i = 0; i < std::ssize(round); ++i) {
    round[i] = {.a = i, .b = settings.members - 1 - i, .number = i};
  }
  const double slack = settings.device.precision == Precision::bfloat16 ? 1e-2 : 1e-4;
  const auto are_alike = [&](const SeriesResult& a, const SeriesResult& b) {
    return a.tally == b.tally && a.moves == b.moves && a.evaluations == b.evaluations &&
           a.loss.positions == b.loss.positions && std::abs(a.loss.mean() - b.loss.mean()) < slack;
  };
  double gap =
      std::ranges::equal(one.play(round, rng), other.play(round, rng), are_alike) ? 0 : INFINITY;
  for (int member = 0; member < settings.members; ++member) {
    gap = std::max(gap, largest_gap(one.weights(member), other.weights(member)));
  }
  return gap;
}

std::optional<std::string> find_kernel_fault(
    Device device, const std::function<const Launcher&(std::optional<int> gpu)>& launcher_of) {
  try {
    const Launcher& launcher = launcher_of(device.gpu);
    for (const Precision precision : std::set{Precision::float32, device.precision}) {
      for (const std::string_view kind : {"last-move", "td"}) {
        const auto agrees = [&](int seed) {
          return agrees_with_the_host(kind, {device.gpu, precision}, launcher, Rng(seed));
        };
        // Rounding can turn a near tie, and so a game. It will not do so twice.
        if (!agrees(1) && !agrees(2)) {
          return fmt::format("a round of {} in {} differs from the host's", kind,
                             precision_names.of(precision));
        }
      }
    }
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return std::nullopt;
}

}  // namespace c4
