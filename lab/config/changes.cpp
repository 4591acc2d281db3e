#include "lab/config/changes.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "base/user_code.hpp"
#include "lab/config/options.hpp"

namespace c4 {

namespace {

/// One for each arm, or one for all if it is the same for all.
std::vector<Change> changes_of(const Option& option, const Plan& before, const Plan& after) {
  std::vector<Change> of_arms;
  of_arms.reserve(before.arms.size());
  for (std::size_t i = 0; i < before.arms.size(); ++i) {
    of_arms.push_back({.key = fmt::format("arms.{}.{}", before.arms[i].name, option.key),
                       .from = option.write(before.arms[i].config),
                       .to = option.write(after.arms[i].config)});
  }
  if (std::ranges::all_of(of_arms, [&](const Change& change) {
        return change.from == of_arms[0].from && change.to == of_arms[0].to;
      })) {
    of_arms.resize(1);
    of_arms[0].key = option.key;
  }
  std::erase_if(of_arms, [&](const Change& change) {
    return change.from == change.to ||
           (option.is_function && is_same_function(change.from, change.to));
  });
  for (Change& change : of_arms) {
    change.from = change.from.empty() ? "its default" : change.from;
    change.to = change.to.empty() ? "its default" : change.to;
  }
  return of_arms;
}

}  // namespace

bool shapes_learning(const std::string& key) {
  return key.starts_with("learner.") || key == "network.module" || key == "trainer" ||
         trainer_that_owns(key) != nullptr;
}

std::string describe(const Change& change) {
  if (change.from == "absent") {
    return change.key + " is a new arm";
  }
  return fmt::format("{} changes from {} to {}", change.key, change.from, change.to);
}

std::vector<Change> changes_between(const Plan& before, const Plan& after) {
  const auto kept = std::span(after.arms).first(std::min(before.arms.size(), after.arms.size()));
  if (before.kind != after.kind) {
    throw InputError("it is a run of `{}`", run_kind_names.of(before.kind));
  }
  if (before.kind == RunKind::experiment &&
      !std::ranges::equal(before.arms, kept, {}, &ArmPlan::name, &ArmPlan::name)) {
    throw InputError(
        "the arms cannot change on resume, except by adding one; start a new run for that");
  }
  std::vector<Change> changes;
  for (const ArmPlan& arm : std::span(after.arms).subspan(kept.size())) {
    changes.push_back({.key = "arms." + arm.name, .from = "absent", .to = "present"});
  }
  for (const Option& option : options_of(before.arms, kept)) {
    if (option.key == "budget.history") {
      continue;  // it only follows the budget
    }
    const std::vector<Change> of_arms = changes_of(option, before, after);
    const bool adds_seeds = option.key == "seeds" && after.base.seeds > before.base.seeds;
    const bool only_edits_code =
        option.is_function && std::ranges::all_of(of_arms, [](const Change& change) {
          return function_of(change.from) == function_of(change.to);
        });
    if (option.is_fixed && !adds_seeds && !only_edits_code && !of_arms.empty()) {
      throw InputError("{} cannot change on resume, from {} to {}; start a new run for that",
                       of_arms[0].key, of_arms[0].from, of_arms[0].to);
    }
    if (after.is_study() && shapes_learning(option.key) && !of_arms.empty()) {
      throw InputError(
          "{} cannot change on resume, or the jobs would not be parts and repeats of one "
          "experiment",
          of_arms[0].key);
    }
    append(changes, of_arms);
  }
  return changes;
}

}  // namespace c4
