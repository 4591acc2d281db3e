#include "lab/tune/tuning.hpp"

#include <algorithm>

#include "base/user_code.hpp"
#include "lab/config/options.hpp"
#include "lab/estimate/estimate.hpp"
#include "lab/experiment/summary.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/store/starting_models.hpp"

namespace c4 {
namespace {

/// The threads may differ from one start to the next, and functions are compared apart.
std::string essence_of(const std::string& yaml) {
  std::vector<Setting> settings = read_settings(yaml, search_file_name);
  std::erase_if(settings, [](const Setting& setting) { return setting.key == "threads"; });
  for (Setting& setting : settings) {
    if (std::ranges::any_of(all_options(), [&](const Option& option) {
          return option.is_function && setting.key.ends_with(option.key);
        })) {
      setting.values = mapped(setting.values, function_of);
    }
  }
  std::ranges::stable_sort(settings, {}, &Setting::key);
  return settings_yaml(settings);
}

HeldFolder claim_for_tuning(const Search& search, const std::optional<fs::path>& wanted,
                            Context& context) {
  std::error_code unreachable;
  if (wanted && is_tuning(*wanted)) {
    if (essence_of(read_file(*wanted / search_file_name, 1U << 20U)) != essence_of(search.yaml())) {
      throw InputError(
          "{} holds a search of another config. Only `threads` can change; start a new search for "
          "anything else",
          shown(*wanted));
    }
    if (const fs::path first = round_folder(*wanted, 0); is_run(first)) {
      Plan plan = search.plan_of(0, search.candidates());
      read_starting_models(plan, *wanted, context);
      require_same_functions(stored_plan(first), with_user_code(plan, context));
    }
  } else if (wanted && (is_run(*wanted) || fs::exists(*wanted / search_file_name, unreachable) ||
                        fs::exists(*wanted / tuned_file_name, unreachable) ||
                        fs::exists(round_folder(*wanted, 0), unreachable))) {
    throw InputError("{} holds a run, or files that a search would replace; choose another {}",
                     shown(*wanted), context.argument("--out"));
  } else if (wanted) {
    make_folder(*wanted);
  }
  HeldFolder folder(wanted ? *wanted : make_new_folder(search.untuned().base.name + "-tune"));
  folder.take_over();
  replace_file(folder / search_file_name, search.yaml());
  make_folder(round_folder(folder.path(), 0));
  return folder;
}

/// A trial that diverges has lost. Any other failure ends the search.
TrialRound result_of(const std::string& name, const Summary& round) {
  TrialRound result{.rating = 0};
  const std::vector<SeedState>& seeds = round.seeds;
  for (const SeedState& seed : seeds) {
    const ArmSummary* job = find_named(seed.arms, name);
    const bool has_diverged =
        job != nullptr && job->error.find(has_diverged_words) != std::string::npos;
    if (!has_diverged && (job == nullptr || job->status != RunStatus::finished)) {
      throw std::runtime_error(fmt::format("the trial {} did not finish. {}", name, round.error));
    }
    const ArmSummary& arm = *job;
    result.cpu_seconds += arm.spent.cpu_seconds;
    result.games += arm.spent.games;
    if (has_diverged) {
      result.rating.reset();
    } else if (result.rating) {
      *result.rating +=
          arm.diagnosis.value().rating.value().estimate / static_cast<double>(seeds.size());
    }
  }
  return result;
}

/// The best so many of each arm, in their own order.
std::vector<TrialResult*> survivors_of(const std::vector<TrialResult*>& trials, int count) {
  std::vector<TrialResult*> survivors;
  std::ranges::copy_if(trials, std::back_inserter(survivors), [&](const TrialResult* own) {
    const auto is_ahead = [&](const TrialResult* other) {
      return other->candidate.arm == own->candidate.arm &&
             std::tie(other->rounds.back().rating, own) >
                 std::tie(own->rounds.back().rating, other);
    };
    return std::ranges::count_if(trials, is_ahead) < count;
  });
  return survivors;
}

std::vector<Candidate> candidates_of(const std::vector<TrialResult*>& trials) {
  return mapped(trials, [](const TrialResult* trial) { return trial->candidate; });
}

/// Empty if it was stopped.
std::optional<Summary> run_round(Plan plan, const fs::path& folder, const Renderers& renderers,
                                 Context& context) {
  // All rounds start from the copy that the search took when it began.
  read_starting_models(plan, folder.parent_path(), context);
  keep_starting_models(plan, folder.parent_path());
  std::optional<RunStart> start =
      new_or_resumed_run(with_user_code(plan, context), folder, context);
  if (!start) {
    return read_status(folder);
  }
  check_disk(rough_disk_use(plan), folder, context);
  const auto [summary, place, report_error, cause] = lead_launch(*start, renderers, context);
  if (context.stop && cause) {
    std::rethrow_exception(cause);
  }
  return context.stop ? std::nullopt : std::optional(summary);
}

}  // namespace

Tuning tune(std::shared_ptr<const Search> asked, const std::optional<fs::path>& folder,
            const Renderers& renderers, Context& context) {
  const Search& search = *asked;
  const HeldFolder held = claim_for_tuning(search, folder, context);
  Tuning tuning{.search = std::move(asked),
                .folder = held.name(),
                .trials = mapped(search.candidates(), [](const Candidate& one) {
                  return TrialResult{.candidate = one};
                })};
  std::vector<TrialResult*> left;
  std::ranges::transform(tuning.trials, std::back_inserter(left),
                         [](TrialResult& trial) { return &trial; });

  for (int round = 0; round < search.rounds(); ++round) {
    const fs::path place = round_folder(held.name(), round);
    // Once a round has decided who goes on, its diverged trials must not get another try.
    const bool is_decided =
        is_run(round_folder(held.name(), round + 1)) || fs::exists(held / tuned_file_name);
    if (!is_decided) {
      context.say(fmt::format("Round {} of {}: {}, each on {:.3g}% of the budget.", round + 1,
                              search.rounds(), counted(left.size(), "trial"),
                              100 * search.budget_share(round)));
    }
    const std::optional<Summary> summary =
        is_decided
            ? read_status(place)
            : run_round(search.plan_of(round, candidates_of(left)), place, renderers, context);
    if (!summary) {
      return tuning;
    }
    for (TrialResult* trial : left) {
      trial->rounds.emplace_back(result_of(trial->candidate.name, *summary)).budget_share =
          search.budget_share(round);
    }
    left = survivors_of(left, search.trials_in(round + 1));
    for (const TrialResult* leader : survivors_of(left, 1)) {
      if (!leader->rounds.back().rating) {
        throw std::runtime_error(
            fmt::format("every trial of {} in round {} has diverged; lower its ranges",
                        leader->candidate.arm, round + 1));
      }
    }
  }

  for (TrialResult* winner : left) {
    winner->is_best = true;
  }
  if (!fs::exists(held / tuned_file_name)) {  // or else the user may have edited it
    replace_file(held / tuned_file_name, search.tuned_yaml(candidates_of(left)));
  }
  tuning.is_finished = true;
  return tuning;
}

}  // namespace c4
