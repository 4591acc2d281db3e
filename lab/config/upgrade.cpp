#include "lab/config/upgrade.hpp"

#include <algorithm>

#include "lab/config/plan.hpp"

namespace c4 {
namespace {

/// A fall that outlasts the budget was the user's choice.
bool was_filled_in(const Config& config, bool is_stored) {
  const Budget& fall = config.decay.length;
  const Budget budget = config.own_budget();
  const auto outlasts = [](auto limit, auto other) { return other && limit > other; };
  const bool is_longer = outlasts(fall.time, budget.time) || outlasts(fall.cpu, budget.cpu) ||
                         outlasts(fall.games, budget.games);
  return fall != Budget{} && (is_stored ? !is_longer : fall == budget);
}

}  // namespace

ConfigSource upgraded(ConfigSource source) {
  if (!is_resolved(source.settings) || contains(source.settings, "budget.history", &Setting::key)) {
    return source;
  }
  const Plan old = resolve(expand({.settings = source.settings}, kind_of(source.settings))).plan;
  std::vector<PastBudget> history;
  for (Setting& setting : source.settings) {
    const auto arm = std::ranges::find(old.arms, arm_of(setting), &ArmPlan::name);
    const Config& config = arm == old.arms.end() ? old.base : arm->config;
    const std::string key = own_key(setting);
    if (key.starts_with("learner.decay.") && key != "learner.decay.to" &&
        was_filled_in(config, source.is_stored)) {
      setting.values = {"none"};
      const Budget first = config.decay.length == config.own_budget()
                               ? config.budget
                               : config.decay.length.times(1 / config.budget_times);
      if (!contains(history, first, &PastBudget::budget)) {
        history.push_back({first});
      }
    }
  }
  if (!history.empty() && history.back().budget != old.base.budget) {
    history.push_back({.budget = old.base.budget, .is_flat = true});
  }
  source.settings.push_back(
      {.key = "budget.history", .values = mapped(history, exact_budget), .is_list = true});
  return source;
}

}  // namespace c4
