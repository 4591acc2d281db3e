#include "lab/estimate/estimate.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "arena/grading/diagnosis.hpp"
#include "base/numbers.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/run/comparison.hpp"
#include "lab/run/memory.hpp"
#include "lab/run/placement.hpp"
#include "lab/study/jobs.hpp"

namespace c4 {
namespace {

/// Of one side, after the opening.
constexpr double moves_in_a_game = 8;

/// On one thread, as are the next.
double match_seconds(double games, double move_seconds, double other_move_seconds) {
  constexpr double scoring = 1e-6;
  return games * (scoring + (moves_in_a_game * (move_seconds + other_move_seconds)));
}

/// An arm's part of a comparison.
double comparison_seconds(const Plan& run, const Config& config, double move, Trials& trials) {
  const double games = config.compare_games;
  const double rung = (trials.move_seconds("minimax:depth=2") +
                       trials.move_seconds("minimax:depth=4") + trials.move_seconds("gauge")) /
                      3;
  const double models_met = (config.trainer_kind().cycle ? 2 : 1) + (run.is_paired() ? 0.5 : 0);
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

struct RunEstimate {
  Course course;
  double seconds = 0;
  double move_seconds = 0;  ///< of its slowest champion
};

RunEstimate estimate_run(const Plan& run, int threads, std::size_t stages, Trials& trials) {
  constexpr double seconds_to_save = 0.01;
  constexpr double bytes_a_second = 300e6;
  const int lanes = lanes_for(run, threads);
  std::vector<Spent> samples;
  double comparison = 0;
  double slowest = 0;
  for (const ArmPlan& arm : run.arms) {
    const auto& [training, move] = trials.of(arm, fair_threads(run, threads / lanes));
    samples.push_back(as_trained(training, arm.config));
    comparison += comparison_seconds(run, arm.config, move, trials) / threads;
    slowest = std::max(slowest, move);
  }
  const Course course = course_of(run, samples, stages);
  double longest = 0;
  double sum = 0;
  for (const Spent& arm : course.arms) {
    longest = std::max(longest, arm.train_seconds);
    sum += arm.train_seconds;
  }
  double tables = 0;
  for (const ArmPlan& arm : run.arms) {
    const double move = trials.of(arm, fair_threads(run, threads / lanes)).move_seconds;
    tables += champion_table_seconds(arm.config, move, course.comparisons) / threads;
  }
  const double save = seconds_to_save + (checkpoint_bytes(run, course) / bytes_a_second);
  // Each stage loads what the one before has saved.
  const double files = save * (course.saves + static_cast<double>(stages - 1));
  return {.course = course,
          .seconds =
              std::max(longest, sum / lanes) + (course.comparisons * comparison) + tables + files,
          .move_seconds = slowest};
}

}  // namespace

Estimate estimate(const Plan& plan) {
  constexpr double start_and_report = 0.1;
  const int threads = threads_or_all_cores(plan.base.threads);
  const Seating seating = plan.is_study()
                              ? seating_of(plan, plan.has_pair())
                              : Seating{.pair_threads = threads, .arm_threads = threads};
  const std::size_t stages = stage_count(plan);
  Trials trials(plan);
  std::vector<Course> courses;
  double sum = 0;
  double longest = 0;
  double move = 0;
  for (const Plan& run : runs_of_a_seed(plan)) {
    const RunEstimate one = estimate_run(
        run, run.is_paired() ? seating.pair_threads : seating.arm_threads, stages, trials);
    courses.push_back(one.course);
    sum += one.seconds * plan.base.seeds;
    longest = std::max(longest, one.seconds);
    move += one.move_seconds / static_cast<double>(plan.arms.size());
  }
  const auto matches = static_cast<double>(
      plan.is_paired() ? 0 : compared_arms(plan.arms).size() * stages * plan.base.seeds);
  return {.seconds = start_and_report + std::max(longest, sum / seating.lanes) +
                     (matches * match_seconds(plan.base.compare_games, move, move) / threads),
          .disk = disk_use(plan, courses),
          .memory_bytes = memory_needed(plan, seating.lanes)};
}

std::string describe(const Estimate& estimate) {
  return fmt::format(
      "On this machine it takes about {}, {} of disk ({} on the way) and {} of memory.",
      rough_duration(estimate.seconds), rough_size(estimate.disk.bytes),
      rough_size(estimate.disk.peak_bytes), rough_size(estimate.memory_bytes));
}

}  // namespace c4
