#include "lab/summary.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "arena/run_files.hpp"
#include "base/text.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

Json heading(const Config& config, RunKind kind, const RunState& state) {
  return joined(summary_heading(config, kind, state.status),
                {{"checkpoint", state.checkpoint.empty() ? Json() : Json(state.checkpoint)}});
}

Json arm_fields(const Arm& arm, const RunState& state) {
  Json fields = joined(arm.summary(), {{"share_used", std::min(1.0, arm.share_used())}});
  if (state.latest.diagnoses.contains(arm.name())) {
    fields["diagnosis"] = state.latest.diagnoses[arm.name()];
  }
  return fields;
}

/// An arm can leave its share of the cores idle, and always plays its last step to the end.
void add_unequal_spending(std::vector<std::string>& warnings, const Budget& budget,
                          const std::deque<Arm>& arms) {
  const auto check = [&](auto spent, double least_that_matters, std::string_view what) {
    const auto [least, most] = std::ranges::minmax_element(arms, {}, spent);
    if (spent(*least) > 0 && spent(*most) > std::max(least_that_matters, 1.25 * spent(*least))) {
      warnings.push_back(fmt::format("{} had {:.1f} times as much as {} of {}", most->name(),
                                     spent(*most) / spent(*least), least->name(), what));
    }
  };
  check([](const Arm& arm) { return arm.share_used(); }, 0,
        "the budget, since its last step ran past the end. Raise the budget.");
  if (budget.time) {
    check([](const Arm& arm) { return arm.spent().cpu_seconds; }, 1,
          "processor time. For equal compute, set budget.cpu alone.");
  }
}

std::vector<std::string> warnings(const Budget& budget, const std::deque<Arm>& arms,
                                  const RunState& state) {
  std::vector<std::string> all = state.latest.warnings;
  for (const Arm& arm : arms) {
    if (arm.config().is_genetic() && arm.generations() == 0 &&
        state.status == RunStatus::finished) {
      all.push_back(arm.name() +
                    " did not finish one generation, so nothing was selected or mutated.");
    }
    if (arm.diverged_members() > 0) {
      all.push_back(fmt::format("{} culled {} whose weights were not finite.", arm.name(),
                                counted(arm.diverged_members(), "member")));
    }
  }
  if (state.status == RunStatus::finished) {
    add_unequal_spending(all, budget, arms);
  }
  return all;
}

}  // namespace

Json summary_heading(const Config& config, RunKind kind, RunStatus status) {
  return {{"format_version", run_format_version},
          {"kind", run_kind_names.of(kind)},
          {"name", config.name},
          {"status", run_status_names.of(status)},
          {"budget", config.budget.describe()}};
}

Json arm_summary(const Arm& arm, const RunState& state) {
  return joined(joined(heading(arm.config(), RunKind::train, state), {{"arm", arm.name()}}),
                arm_fields(arm, state));
}

Json run_summary(const Plan& plan, const std::deque<Arm>& arms, const RunState& state) {
  Json summary = heading(plan.base, plan.kind, state);
  if (plan.kind == RunKind::experiment) {
    summary["verdict"] = state.latest.verdict;
  }
  summary.update({{"verdict_text", state.latest.headline},
                  {"findings", state.latest.findings},
                  {"warnings", warnings(plan.base.budget, arms, state)},
                  {"changes", state.changes}});
  if (plan.kind == RunKind::train) {
    return joined(summary, arm_fields(arms.front(), state));
  }
  summary["comparison"] = state.latest.match;
  for (const Arm& arm : arms) {
    summary["arms"][arm.name()] =
        joined(arm_fields(arm, state), {{"model", arm.name() + "/" + model_file_name}});
  }
  return summary;
}

Json arms_of(const Json& summary) {
  if (summary.contains("arms")) {
    return summary["arms"];
  }
  return summary.contains("trainer")
             ? Json{{summary.value("arm", summary.value("trainer", "")), summary}}
             : Json::object();
}

}  // namespace c4
