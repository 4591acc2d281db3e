#include "lab/run/forecast.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/numbers.hpp"
#include "base/text.hpp"

namespace c4 {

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

}  // namespace c4
