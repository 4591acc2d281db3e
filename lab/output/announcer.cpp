#include "lab/output/announcer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/clocks.hpp"
#include "base/numbers.hpp"
#include "base/ranks.hpp"
#include "base/text.hpp"
#include "base/user_code.hpp"
#include "lab/config/idle_keys.hpp"
#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"
#include "lab/output/caveats.hpp"

namespace c4 {
namespace {

std::string network_in_a_word(const Config& config) {
  const auto& source = config.of<NetworkSource>();
  if (source.module) {
    return bare_name(*source.module);
  }
  return source.from ? "from " + *source.from : std::string(config.network().kind);
}

std::string describe_ranks(RankShare share) {
  if (share.helpers.empty()) {
    return "";
  }
  if (share.includes_own) {
    share.helpers.insert(share.helpers.begin(), this_launch().rank);
  }
  return fmt::format(", on rank{} {}", share.helpers.size() > 1 ? "s" : "",
                     fmt::join(share.helpers, ", "));
}

std::string describe_placement(const Arm& arm, int threads) {
  const auto& [device, backend, reason, warning] = arm.placement();
  return fmt::format(
      "on {} ({}) with {}{}{}{}", this_machine().name_of(device),
      device.gpu ? this_machine().gpus()[*device.gpu].name
                 : counted(std::min(threads, useful_threads(arm.config())), "thread"),
      backend_names.of(backend), device.precision == Precision::bfloat16 ? " in bfloat16" : "",
      describe_ranks(arm.ranks()), reason.empty() ? "" : "; device auto: " + reason);
}

}  // namespace

std::optional<double> seconds_left(const Budget& budget, const Spent& spent) {
  const double share = budget.share_used(spent);
  if (share > 0) {
    return std::max(0.0, (spent.train_seconds / share) - spent.train_seconds);
  }
  return budget.cpu || budget.games ? std::nullopt : budget.time;
}

std::optional<double> seconds_left(const Budget& budget, std::span<const Spent> arms, int lanes) {
  double longest = 0;
  double sum = 0;
  for (const Spent& spent : arms) {
    const std::optional<double> left = seconds_left(budget, spent);
    if (!left) {
      return std::nullopt;
    }
    longest = std::max(longest, *left);
    sum += *left;
  }
  return std::max(longest, sum / lanes);
}

std::optional<std::string> short_budget_warning(const ArmPlan& arm, const Spent& spent) {
  const Config& config = arm.config;
  const int rounds = config.workload().steps_in_a_cycle;
  if (spent.steps == 0 || std::cmp_greater_equal(spent.steps, rounds)) {
    return std::nullopt;
  }
  // A round that starts within the budget is played to its end.
  const auto steps = static_cast<double>(spent.steps);
  const double before_last_round = (config.budget.share_used(spent) * (rounds - 1)) / steps;
  if (before_last_round + Budget::rounding_slack < 1) {
    return std::nullopt;
  }
  const TrainerKind& trainer = config.trainer_kind();
  return fmt::format(
      "the budget cannot finish one {} of {}, which takes {} and about {}, so {}. Raise the "
      "budget, or lower {} or series.games.",
      trainer.cycle.value().noun, arm.name, counted(spent.games / spent.steps * rounds, "game"),
      rough_duration(spent.train_seconds * rounds / steps), trainer.cycle->if_unfinished,
      trainer.size_key);
}

void Announcer::start(const fs::path& folder, int threads_on_offer, std::span<const Change> changes,
                      bool is_in_a_study) {
  const int threads_per_arm = fair_threads(plan_, threads_on_offer);
  context_.say(fmt::format("{} {} in {}", arms_.size() > 1 ? "Experiment" : "Training",
                           plan_.base.name, folder.string()));
  for (const Arm& arm : arms_) {
    const Config& config = arm.config();
    context_.say(fmt::format("  {}: {} training of {} ({}, {}){}", arm.name(), config.trainer,
                             counted(config.members(), "model"), network_in_a_word(config),
                             counted(arm.architecture().parameter_count(), "weight"),
                             config.workload().learning_is_off_by.empty()
                                 ? fmt::format(" by {}", config.learner().kind)
                                 : ""));
    context_.say("    " + describe_placement(arm, threads_per_arm));
    if (!arm.placement().warning.empty()) {
      context_.warn(arm.placement().warning);
    }
  }
  if (threads_per_arm < threads_on_offer) {
    context_.say(fmt::format(
        "  One arm has work for only {}, so each gets that many and equal time is equal compute. "
        "With budget.cpu, each takes what it can use.",
        counted(threads_per_arm, "thread")));
  }
  // A run that stays on the CPU in any case does not wait for LibTorch to look for a card.
  const auto may_miss_a_card = [](const Arm& arm) {
    return arm.config().device == "auto" &&
           (this_machine().platform.empty() || !objection_to_a_gpu(arm.config()));
  };
  if (std::ranges::any_of(arms_, may_miss_a_card)) {
    if (const auto warning = this_machine().unused_card_warning()) {
      context_.warn(*warning);
    }
  }
  for (const Change& change : changes) {
    context_.say("  " + describe(change));
  }
  for (const std::string& idle : idle_key_warnings(changes, plan_)) {
    context_.warn(idle);
  }
  for (const Arm& arm : arms_) {
    const Decay& decay = arm.config().decay;
    if (decay.to < 1 && !decay.follows_the_budget() && !arm.is_finished() &&
        decay.length != plan_.base.budget) {
      context_.warn(
          fmt::format("the learning rate of {} falls over {}, but the budget is {}. To let it fall "
                      "over the whole budget, {}set learner.decay.time, .cpu and .games to none.",
                      arm.name(), decay.length.describe(), plan_.base.budget.describe(),
                      is_in_a_study ? "start a new study, and " : ""));
    }
  }
  if (share_done() >= 1) {
    context_.say(fmt::format("The budget of {} is used up. To extend the run, set a larger one.",
                             plan_.base.budget.describe()));
    end_is_said_ = true;
  } else if (share_done() > 0) {
    context_.say(fmt::format("Resuming at {:.0f}% of the budget.", 100 * share_done()));
  }
  say_when_it_ends();
}

void Announcer::say_when_it_ends() {
  const std::optional<double> left = time_left();
  if (left && !end_is_said_) {
    context_.say(fmt::format("Budget: {}{}. The run ends in about {}, at {}.",
                             plan_.base.budget.describe(), arms_.size() > 1 ? " for each arm" : "",
                             rough_duration(*left),
                             local_time(std::min(*left, 1e11), "%H:%M:%S on %Y-%m-%d")));
    end_is_said_ = true;
  }
}

void Announcer::forecast() {
  say_when_it_ends();
  for (std::size_t i = 0; i < arms_.size(); ++i) {
    if (const auto warning = short_budget_warning(plan_.arms[i], arms_[i].spent())) {
      context_.warn(*warning);
    }
  }
}

void Announcer::warnings() {
  for (const Arm& arm : arms_) {
    if (const std::string warning = arm.warning();
        !warning.empty() && warned_.insert(arm.name()).second) {
      context_.warn(warning);
    }
  }
}

void Announcer::progress() {
  std::string line;
  for (const Arm& arm : arms_) {
    if (const Spent spent = arm.spent(); spent.train_seconds > 0) {
      line += fmt::format(
          "{}{} {} games/s", line.empty() ? "" : " | ", arm.name(),
          with_commas(std::llround(static_cast<double>(spent.games) / spent.train_seconds)));
    }
  }
  context_.handle(Progress{share_done(), time_left(), line});
}

void Announcer::comparing(std::size_t games_and_positions) {
  if (games_and_positions > 0) {
    context_.handle(Progress{
        share_done(),
        {},
        fmt::format("comparing: {} games and positions so far", with_commas(games_and_positions))});
  }
}

void Announcer::comparison(const Summary& summary) {
  for (const std::string& caveat : caveats_of_run(plan_, summary, CycleCount::still_to_come)) {
    context_.say("Caveat: " + caveat);
  }
  std::vector clauses = mapped(summary.arms, [](const ArmSummary& arm) {
    return fmt::format("{} rates {}", arm.name, std::lround(arm.diagnosis->rating->estimate));
  });
  if (const std::optional<NamedMatch>& match = summary.match) {
    clauses.push_back(fmt::format("{} scores {} of their match", match->pair.a,
                                  percent(match->result.all.score())));
  }
  context_.say(fmt::format("At {:.0f}% of the budget, {}.", 100 * share_done(), listed(clauses)));
}

std::optional<double> Announcer::time_left() const {
  const std::vector<Spent> spent = mapped(arms_, &Arm::spent);
  return seconds_left(plan_.base.budget, spent, lanes_);
}

double Announcer::share_done() const {
  double sum = 0;
  for (const Arm& arm : arms_) {
    sum += std::min(1.0, arm.share_used());
  }
  return sum / static_cast<double>(arms_.size());
}

}  // namespace c4
