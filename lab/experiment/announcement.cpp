#include "base/ranks.hpp"
#include "lab/config/plan.hpp"
#include "lab/experiment/runner.hpp"

namespace c4 {
namespace {

std::string describe_training(const ArmPlan& arm) {
  const Config& config = arm.config;
  const auto& [module, from, start] = config.of<NetworkSource>();
  const std::string built_in = from ? "from " + *from : std::string(config.network().kind);
  const std::string trainer = bare_name(config.trainer_name());
  if (config.members() == 0) {
    return fmt::format("  {}: {} training of its own networks", arm.name, trainer);
  }
  return fmt::format("  {}: {} training of {} ({}, {}){}", arm.name, trainer,
                     counted(config.members(), "model"), module ? bare_name(*module) : built_in,
                     counted(config.architecture().parameter_count(), "weight"),
                     config.workload().learning_is_off_by.empty()
                         ? fmt::format(" by {}", config.learner().kind)
                         : "");
}

std::string describe_placement(const Config& config, int threads, std::span<const int> ranks) {
  const auto [device, backend, reason, warning] = place(config);
  const std::optional<std::string> objection = objection_of_eigen(config.architecture(), config);
  return fmt::format(
      "    on {} ({}) with {}{}{}{}{}", this_machine().name_of(device),
      device.gpu ? this_machine().gpus()[*device.gpu].name
                 : counted(std::min(threads, useful_threads(config)), "thread"),
      backend_names.of(backend), device.precision == Precision::bfloat16 ? " in bfloat16" : "",
      ranks.empty()
          ? ""
          : fmt::format(", on rank{} {}", ranks.size() > 1 ? "s" : "", fmt::join(ranks, ", ")),
      reason.empty() ? "" : "; device auto: " + reason,
      objection && config.backend == BackendKind::automatic && !device.gpu ? "; " + *objection
                                                                           : "");
}

void warn_of_surprises(const ArmPlan& arm, bool is_study, Context& context) {
  const Config& config = arm.config;
  if (const std::string warning = place(config).warning; !warning.empty()) {
    context.warn(warning);
  }
  // A run that stays on the CPU in any case does not wait for LibTorch to look for a card.
  if (config.device == "auto" && (this_machine().platform.empty() || !objection_to_a_gpu(config))) {
    if (const auto warning = this_machine().unused_card_warning()) {
      context.warn(*warning);
    }
  }
  const Decay& decay = config.decay;
  if (decay.to < 1 && !decay.follows_the_budget() && decay.length != config.own_budget()) {
    context.warn(
        fmt::format("the learning rate of {} falls over {}, but the budget is {}. To let it fall "
                    "over the whole budget, {}set learner.decay.time, .cpu and .games to none.",
                    arm.name, decay.length.describe(), config.own_budget().describe(),
                    is_study ? "start a new study, and " : ""));
  }
}

}  // namespace

std::optional<std::string> short_budget_warning(const ArmPlan& arm, const Spent& spent) {
  const Config& config = arm.config;
  const int rounds = config.workload().steps_in_a_cycle;
  if (spent.steps == 0 || std::cmp_greater_equal(spent.steps, rounds)) {
    return std::nullopt;
  }
  // A round that starts within the budget is played to its end.
  const auto steps = static_cast<double>(spent.steps);
  const double before_last_round = (config.own_budget().share_used(spent) * (rounds - 1)) / steps;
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

void announce(const RunStart& start, std::span<const Team> teams, Context& context) {
  constexpr std::size_t most_described = 4;
  const auto& [plan, folder, changes] = start;
  const Schedule schedule = schedule_of(plan, static_cast<int>(teams.front().jobs.size()));
  const std::string where =
      fmt::format("{}{} in {}", plan.base.name,
                  is_standard_board ? "" : " on " + own_board.text() + ",", folder.name().string());
  context.say(plan.is_study()
                  ? fmt::format("Study {}: {} and {}, {} at a time.", where,
                                counted(plan.arms.size(), "arm"), counted(plan.base.seeds, "seed"),
                                counted(schedule.at_once, "job"))
                  : (plan.arms.size() > 1 ? "Experiment " : "Training ") + where);
  for (std::size_t arm = 0; arm < plan.arms.size() && plan.arms.size() <= most_described; ++arm) {
    std::vector<int> ranks;
    for (int leader = 0; leader < std::ssize(teams) && this_launch().size > 1; ++leader) {
      if (contains(teams[leader].jobs, arm, &JobId::arm)) {
        ranks.push_back(leader);
        append(ranks, teams[leader].helpers);
      }
    }
    context.say(describe_training(plan.arms[arm]));
    context.say(describe_placement(plan.arms[arm].config, schedule.training_threads, ranks));
  }
  if (schedule.training_threads < schedule.threads) {
    context.say(fmt::format(
        "  One arm has work for only {}, so each gets that many and equal time is equal compute. "
        "With budget.cpu, each takes what it can use.",
        counted(schedule.training_threads, "thread")));
  }
  for (const Change& change : changes) {
    context.say("  " + describe(change));
  }
  if (!folder.is_locked()) {
    context.warn(
        fmt::format("{} is on a file system with no locks. A second process that resumes it is not "
                    "refused, and stops this one.",
                    folder.name().string()));
  }
  const double share = read_jobs(plan, folder.path(), {}).share_used;
  if (share >= 1) {
    context.say(fmt::format("The budget of {} is used up. To extend the run, set a larger one.",
                            plan.base.budget.describe()));
    return;
  }
  if (share > 0) {
    context.say(fmt::format("Resuming at {:.0f}% of the budget.", 100 * share));
  }
  for (const ArmPlan& arm : plan.arms) {
    warn_of_surprises(arm, plan.is_study(), context);
  }
}

}  // namespace c4
