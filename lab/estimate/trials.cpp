#include <algorithm>
#include <future>
#include <set>

#include "arena/matches/match.hpp"
#include "arena/players/players.hpp"
#include "arena/ratings/scale.hpp"
#include "base/clocks.hpp"
#include "lab/config/options.hpp"
#include "lab/estimate/estimate.hpp"
#include "lab/job/arm.hpp"
#include "lab/store/players.hpp"

namespace c4 {
namespace {

/// Interrupts the work if it takes longer.
void within(double seconds, Workers& workers, const std::function<void()>& work) {
  std::atomic<bool> is_late = false;
  workers.interrupt_on(&is_late);
  std::future<void> task = std::async(std::launch::async, work);
  is_late = task.wait_for(std::chrono::duration<double>(seconds)) != std::future_status::ready;
  task.wait();
  workers.interrupt_on(nullptr);
  try {
    task.get();
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch)
    // What it has done by then will do.
  }
}

/// Without what has no bearing on its speed.
Config bare(Config config) {
  const Config plain;
  config.name = plain.name;
  config.seed = plain.seed;
  config.as_arm = plain.as_arm;
  config.compare_every = plain.compare_every;
  config.against = {};
  config.decay = {};
  config.budget_history = {};
  config.budget_times = 1;
  config.of<LearnerSettings>().adam = {};
  return config;
}

/// Against itself, in more and more games until that takes a while, or one game takes too long.
double seconds_for_a_move(const Player& player) {
  constexpr double long_enough = 0.02;
  constexpr double patience = 2;
  Workers workers(1);
  const std::vector<Game> openings = choose_openings(100, scale_opening_plies, {});
  Effort effort;
  for (std::size_t pairs = 1; effort.seconds < long_enough; pairs *= 2) {
    const MeteredPlayer metered(player);
    within(patience, workers, [&] { play_pairs(metered, metered, openings, pairs, {}, workers); });
    effort = metered.effort();
  }
  return effort.seconds / static_cast<double>(effort.moves);
}

/// The later half of the steps that it makes in so many seconds, since the first are slower.
Spent later_steps(Trainer& trainer, const Budget& budget, double seconds, Workers& workers) {
  constexpr double patience = 2;
  std::vector<Spent> history(1);
  const auto train = [&] {
    const double wall_start = wall_clock();
    const auto cpu_clock = [&] { return workers.cpu_clock() + trainer.cpu_seconds_elsewhere(); };
    const double cpu_start = cpu_clock();
    for (Spent spent; spent.train_seconds < seconds && budget.share_used(spent) < 1;) {
      const StepReport report = trainer.step();
      spent = history.emplace_back(Spent{.steps = spent.steps + 1,
                                         .games = spent.games + report.games,
                                         .moves = spent.moves + report.moves,
                                         .train_seconds = wall_clock() - wall_start,
                                         .cpu_seconds = cpu_clock() - cpu_start});
    }
  };
  try {
    within(seconds + patience, workers, train);
  } catch (const Diverged&) {  // NOLINT(bugprone-empty-catch)
    // The run itself will say so.
  }
  const Spent& from = history[(history.size() - 1) / 2];
  const Spent& to = history.back();
  return {.steps = to.steps - from.steps,
          .games = to.games - from.games,
          .moves = to.moves - from.moves,
          .train_seconds = to.train_seconds - from.train_seconds,
          .cpu_seconds = to.cpu_seconds - from.cpu_seconds};
}

/// If a step takes too long to wait for, one with shorter series stands in for it.
Trial try_out(ArmPlan arm, int threads, double seconds) {
  const int series_games = arm.config.series_games;
  Workers workers(threads);
  for (int& games = arm.config.series_games;; games = std::max(1, games / 32)) {
    const std::unique_ptr<Population> population = make_population(arm, {}, workers);
    const std::unique_ptr<Trainer> trainer = make_trainer(arm, *population);
    const Champion first = trainer->champion();
    const Model untrained{.architecture = first.architecture.value_or(arm.config.architecture()),
                          .weights = first.weights};
    const Spent spent = later_steps(*trainer, arm.config.budget, seconds, workers);
    if (spent.steps > 0 || games == 1) {
      const Spent least{.steps = 1, .games = 1, .train_seconds = seconds, .cpu_seconds = seconds};
      Spent training = scaled(spent.steps > 0 ? spent : least, 1.0 * series_games / games);
      training.steps = std::max<std::uint64_t>(1, spent.steps);
      return {.training = training,
              .move_seconds = seconds_for_a_move(*make_model_player(untrained))};
    }
  }
}

}  // namespace

Trials::Trials(const Plan& plan) : code_(plan.arms.front().config.of<UserCode>()) {
  std::set<std::string> distinct;
  for (const ArmPlan& arm : plan.arms) {
    distinct.insert(config_yaml(bare(arm.config)));
  }
  // Under a budget of seconds, speed says only how much is written.
  const double in_all = plan.base.budget.games ? 4 : 1;
  seconds_each_ = in_all / static_cast<double>(std::max<std::size_t>(2, distinct.size()));
}

const Trial& Trials::of(const ArmPlan& arm, int threads) {
  Config config = bare(arm.config);
  config.budget = {};
  const std::string key = config_yaml(config) + std::to_string(threads);
  if (!arms_.contains(key)) {
    arms_[key] = try_out({arm.name, bare(arm.config)}, threads, seconds_each_);
  }
  return arms_[key];
}

double Trials::move_seconds(const std::string& player) {
  if (!players_.contains(player)) {
    players_[player] =
        is_code(player) ? 0 : seconds_for_a_move(*make_player(find_player(player, code_)));
  }
  return players_[player];
}

}  // namespace c4
