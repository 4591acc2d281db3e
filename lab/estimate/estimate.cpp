#include "lab/estimate/estimate.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "arena/grading/diagnosis.hpp"
#include "base/numbers.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/experiment/schedule.hpp"
#include "lab/job/comparison.hpp"
#include "lab/job/memory.hpp"
#include "lab/job/placement.hpp"

namespace c4 {
namespace {

/// Of one side, after the opening.
constexpr double moves_in_a_game = 8.0 * cell_count / 42;

// Every time in this namespace is for one thread.

double match_seconds(double games, double move_seconds, double other_move_seconds) {
  constexpr double scoring = 1e-6;
  return games * (scoring + (moves_in_a_game * (move_seconds + other_move_seconds)));
}

/// An arm's part of a comparison.
double comparison_seconds(const Config& config, double move, Trials& trials) {
  const double games = config.compare_games;
  const double rung =
      (trials.move_seconds("minimax:depth=2") + trials.move_seconds("minimax:depth=4") +
       trials.move_seconds(is_standard_board ? "gauge" : "minimax:depth=4")) /
      3;
  const double models_met = config.trainer_kind().cycle ? 2 : 1;
  double seconds = match_seconds(rating_games_for(config.compare_games), move, rung) +
                   match_seconds(games, move, 0) + (models_met * match_seconds(games, move, move)) +
                   (move * static_cast<double>(habit_positions + built_in_set().positions.size()));
  for (const std::string& name : config.against) {
    seconds += match_seconds(games, move, trials.move_seconds(name));
  }
  return seconds;
}

/// As a perceptron learns, more of its units are silent, and the Eigen back end skips those. A long
/// run takes about three quarters of the time that its first steps promise.
Spent as_trained(Spent trial, const Config& config) {
  if (config.budget.games && !config.architecture().has_patterns() &&
      !config.architecture().has_convolutions() && config.learner().update == UpdateAfter::series &&
      place(config).backend == BackendKind::eigen) {
    const double tried = Budget{.games = config.budget.games}.share_used(trial);
    const double factor = std::clamp(std::pow(tried, 0.1), 0.75, 1.0);
    trial.train_seconds *= factor;
    trial.cpu_seconds *= factor;
  }
  return trial;
}

/// Its matches against earlier champions, in so many comparisons.
double champion_table_seconds(const Config& config, double move, double comparisons) {
  const double games = std::min(config.compare_games, most_games_against_earlier);
  const double mean_met = std::min((comparisons - 1) / 2, 0.75 * most_earlier_champions);
  return comparisons * mean_met * match_seconds(games, move, move);
}

}  // namespace

Estimate estimate(const Plan& plan) {
  constexpr double start_and_report = 0.1;
  constexpr double seconds_to_save = 0.01;
  constexpr double bytes_a_second = 300e6;
  const Schedule schedule = schedule_of(plan, plan.base.seeds * static_cast<int>(plan.arms.size()));
  const double stages = stage_count(plan);
  Trials trials(plan);
  std::vector<Forecast> forecasts;
  double sum = 0;
  double longest = 0;
  double mean_move = 0;
  for (std::size_t arm = 0; arm < plan.arms.size(); ++arm) {
    const Config job = job_config(plan, {0, arm});
    const auto& [training, move] = trials.of({plan.arms[arm].name, job}, schedule.training_threads);
    const Forecast& forecast =
        forecasts.emplace_back(forecast_of(job, as_trained(training, job), stages));
    const double comparing = (forecast.comparisons * comparison_seconds(job, move, trials)) +
                             champion_table_seconds(job, move, forecast.comparisons);
    // Each stage loads what the one before has saved.
    const double files = (seconds_to_save + (checkpoint_bytes(job, forecast) / bytes_a_second)) *
                         (forecast.saves + stages - 1);
    const double seconds = forecast.spent.train_seconds + (comparing / schedule.threads) + files;
    sum += seconds * plan.base.seeds;
    longest = std::max(longest, seconds);
    mean_move += move / static_cast<double>(plan.arms.size());
  }
  const double matches = static_cast<double>(compared_arms(plan.arms).size()) * plan.base.seeds *
                         (stages > 1 ? stages : forecasts.front().comparisons);
  sum += matches * match_seconds(plan.base.compare_games, mean_move, mean_move) / schedule.threads;
  return {.seconds = start_and_report + std::max(longest, sum / schedule.at_once),
          .disk = disk_use(plan, forecasts),
          .memory_bytes = memory_needed(plan, schedule.open)};
}

std::string describe(const Estimate& estimate) {
  return fmt::format(
      "On this machine it takes about {}, {} of disk ({} on the way) and {} of memory.",
      rough_duration(estimate.seconds), rough_size(estimate.disk.bytes),
      rough_size(estimate.disk.peak_bytes), rough_size(estimate.memory_bytes));
}

}  // namespace c4
