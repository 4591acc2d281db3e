#include "lab/config/plan.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "lab/config/upgrade.hpp"

namespace c4 {
namespace {

/// Adds the present budget to those that the run has had, if a rate follows it. All its arms and
/// seeds, however late, take their rates from that list. A new run on another budget forgets it.
void note_budget(Plan& plan, bool is_stored) {
  std::vector<PastBudget>& history = plan.base.budget_history;
  if (history.empty() || history.back().budget != plan.base.budget) {
    if (!is_stored) {
      history.clear();
    }
    if (std::ranges::any_of(
            plan.arms, [](const ArmPlan& arm) { return arm.config.decay.follows_the_budget(); })) {
      history.push_back({plan.base.budget});
    }
  }
  for (ArmPlan& arm : plan.arms) {
    arm.config.budget_history = history;
  }
}

}  // namespace

std::optional<std::string> objection_to_a_gpu(const Config& config) {
  // A card takes nearly as long over a round of a few games as of thousands.
  constexpr int fewest_games = 1000;
  if (config.backend == BackendKind::eigen) {
    return "backend is eigen";
  }
  if (config.precision == Precision::int16) {
    return "precision is int16";
  }
  if (!is_light(config.architecture(), config)) {
    return std::nullopt;  // far slower on a CPU
  }
  if (config.backend == BackendKind::automatic &&
      !has_kernels(config.learner().kind, config.architecture(), config)) {
    return "this network is too small to repay a trip to a GPU for each move";
  }
  if (config.games_at_once() < fewest_games) {
    return fmt::format("it plays {} at once, and a GPU needs {} to repay its launches",
                       counted(config.games_at_once(), "game"), with_commas(fewest_games));
  }
  if (!config.rival_on_the_cpu.empty()) {
    return fmt::format("the arm {} is better off on the CPU, and the race should be fair",
                       config.rival_on_the_cpu);
  }
  return std::nullopt;
}

void share_objections(std::span<ArmPlan> arms) {
  const auto objector = std::ranges::find_if(arms, [](const ArmPlan& arm) {
    return arm.config.device == "auto" && objection_to_a_gpu(arm.config);
  });
  for (ArmPlan& arm : arms) {
    arm.config.rival_on_the_cpu = objector == arms.end() ? "" : objector->name;
  }
}

Plan make_plan(const ConfigSource& source, RunKind kind, const PlayerLookup& players) {
  const Outline outline = expand(upgraded(source), kind);
  Resolved resolved = resolve(outline);
  require_own_board(resolved.plan.base.board(), source.is_stored ? "the run" : "the config");
  note_budget(resolved.plan, source.is_stored);
  for (std::size_t i = 0; i < resolved.plan.arms.size(); ++i) {
    Config& config = resolved.plan.arms[i].config;
    config.of<UserCode>() = source.code;
    auto& [module, from, start] = config.of<NetworkSource>();
    try {
      start = from && players.model && !source.is_stored ? players.model(*from) : nullptr;
    } catch (const InputError& error) {
      resolved.drafts[i].refuse({"network.from"}, error.what());
    }
  }
  check(resolved, outline, source.is_stored ? PlayerLookup() : players);
  share_objections(resolved.plan.arms);
  return std::move(resolved.plan);
}

Plan read_plan(const std::string& yaml, std::string_view source) {
  const std::vector<Setting> settings = read_settings(yaml, source);
  return make_plan({.settings = settings, .is_stored = true}, kind_of(settings));
}

}  // namespace c4
