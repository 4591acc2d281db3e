#include "lab/job/memory.hpp"

#include <algorithm>
#include <fstream>

#include <malloc.h>
#include <unistd.h>

#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "engine/solver/solver.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/job/placement.hpp"
#include "train/kernels/games.hpp"

namespace c4 {
namespace {

/// A stacked round holds all its games, and a step of their play or a part of their lesson.
double stacked_round_bytes(const Config& config, const Architecture& architecture) {
  const double games = 1.0 * config.series_games * config.workload().series;
  const auto floats_of = [&](std::int64_t positions) {
    return positions * architecture.stacked_floats_per_position();
  };
  const std::int64_t lesson =
      floats_of(config.games_at_once() * (std::min(2, config.members())) *
                kernels::Batch{.most_good_moves = config.learner().extra_good_moves,
                               .is_td = architecture.value.has_value()}
                    .places_in_a_lesson());
  constexpr int with_errors = 2;
  const std::int64_t floats =
      std::max(floats_of(config.positions_at_once()),
               with_errors * std::min(lesson, PopulationSettings().lesson_floats));
  return (games * sizeof(kernels::GameInPlay)) + (static_cast<double>(floats) * sizeof(float));
}

/// The series in play with their lessons, and each member's replay buffer with a checkpoint's
/// copies.
double experience_bytes(const Config& config, const Architecture& architecture) {
  const bool has_thoughts = architecture.heads().value;
  const double per_game = sizeof(SeatedGame) + (has_thoughts ? sizeof(Thought) * cell_count : 0);
  const double shared = config.workload().shared_series > 0
                            ? per_game * config.series_games * config.workload().series
                            : 0;

  constexpr double per_kept_position = 200;
  constexpr double moves_a_game = 30;
  const Footprint footprint = config.footprint();
  const double per_position =
      200 + (sizeof(float) * static_cast<double>(architecture.graph
                                                     ? architecture.input_width()
                                                     : architecture.layers.front().outputs));
  const double lesson =
      footprint.batch_positions + (has_thoughts ? config.series_games * cell_count : 0);
  const double series = std::min(threads_or_all_cores(config.threads), config.members());
  const auto games = static_cast<double>(config.own_budget().games.value_or(largest_whole_number));
  return shared +
         (series * ((lesson * per_position) + (footprint.bytes_for_a_game * config.series_games))) +
         (per_kept_position *
          std::min(footprint.kept_positions * config.members(), moves_a_game * games));
}

double arm_bytes(const Config& config) {
  // A member holds weights, gradients and two moments. A checkpoint copies three of those twice.
  constexpr int copies_per_member = 10;
  constexpr int spare_copies = 3;
  constexpr double bytes_per_saved_layer = 9000;  // names and shapes
  const Architecture architecture = config.architecture();
  const Placement placement = place(config);
  const double round = placement.device.gpu ? 0 : stacked_round_bytes(config, architecture);
  return (static_cast<double>(architecture.parameter_count()) * sizeof(float) *
          ((copies_per_member * config.networks()) + spare_copies)) +
         (bytes_per_saved_layer * static_cast<double>(architecture.layers.size()) *
          config.networks()) +
         (placement.backend == BackendKind::stacked ? round
                                                    : experience_bytes(config, architecture));
}

bool meets_perfect_play(const Plan& plan) {
  return std::ranges::any_of(outside_pairs(plan), [](const ArmPair& pair) {
    return pair.b.substr(0, pair.b.find(':')) == "perfect";
  });
}

}  // namespace

double memory_available() {
  const double machine =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  double container = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> container ? std::min(machine, container)
                                                                 : machine;
}

double memory_needed(const Plan& plan, int jobs) {
  constexpr double program = 28e6;
  constexpr double libtorch = 200e6;
  constexpr double game_in_a_match = 340;
  std::vector arms = mapped(plan.arms, [](const ArmPlan& arm) { return arm_bytes(arm.config); });
  std::ranges::sort(arms, std::greater());
  double bytes = program + (uses_libtorch(plan) ? libtorch : 0);
  for (int job = 0; job < jobs; ++job) {
    bytes += arms[job % arms.size()] + (game_in_a_match * plan.base.compare_games);
  }
  return bytes + (meets_perfect_play(plan) ? solver::default_table_megabytes << 20U : 0);
}

void require_memory(const Plan& plan) {
  const double needed = memory_needed(plan);
  const double available = memory_available();
  if (needed > available) {
    const Config& largest = std::ranges::max_element(plan.arms, {}, [](const ArmPlan& arm) {
                              return arm_bytes(arm.config);
                            })->config;
    std::vector<std::string_view> keys{largest.footprint().keys, largest.trainer_kind().size_key,
                                       "series.games"};
    std::erase(keys, "");
    throw InputError(
        "this run needs about {:.1f} GB of memory and the machine has {:.1f} GB; lower {} or the "
        "network's size",
        needed / 1e9, available / 1e9, fmt::join(keys, ", "));
  }
}

void release_memory() { malloc_trim(0); }

void use_one_heap_for(const Plan& plan) {
  if (!uses_libtorch(plan)) {
    mallopt(M_ARENA_MAX, 1);
  }
}

}  // namespace c4
