#include "lab/run/summary.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "lab/output/verdict_text.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

Json heading(const Config& config, RunKind kind, const RunState& state) {
  return joined(summary_heading(config, kind, state.status),
                {{"id", state.id},
                 {"checkpoint", state.checkpoint.empty() ? Json() : Json(state.checkpoint)}});
}

Json arm_fields(const Arm& arm, const RunState& state) {
  Json fields = joined(arm.summary(), {{"share_used", std::min(1.0, arm.share_used())}});
  if (const auto* diagnosis = find_named(state.latest.diagnoses, arm.name())) {
    fields["diagnosis"] = record(*diagnosis);
  }
  return fields;
}

/// Scripts look for a collapse and the like among the warnings, so the caveats are there too.
std::vector<std::string> warnings(std::vector<std::string> all, const std::deque<Arm>& arms) {
  for (const Arm& arm : arms) {
    if (const std::string warning = arm.trainer().warning(); !warning.empty()) {
      all.push_back(arm.name() + ' ' + warning);
    }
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
  Json summary = joined(joined(heading(arm.config(), RunKind::train, state), {{"arm", arm.name()}}),
                        arm_fields(arm, state));
  summary["caveats"] = caveats_of_run(training_plan(arm.config()), summary);
  return summary;
}

Json run_summary(const Plan& plan, const std::deque<Arm>& arms, const RunState& state) {
  Json summary = joined(heading(plan.base, plan.kind, state), {{"caveats", Json::array()}});
  if (plan.kind == RunKind::experiment) {
    summary["verdict"] = verdict_of(state.latest);
  }
  summary.update({{"verdict_text", headline_of(state.latest)},
                  {"findings", findings_of(state.latest)},
                  {"warnings", Json::array()},
                  {"changes", record(state.changes)}});
  if (plan.kind == RunKind::train) {
    summary.update(arm_fields(arms.front(), state));
  } else {
    summary["comparison"] = record(state.latest.match);
    for (const Arm& arm : arms) {
      summary["arms"][arm.name()] =
          joined(arm_fields(arm, state), {{"model", arm.name() + "/" + model_file_name}});
    }
  }
  const std::vector<std::string> found = caveats_of_run(plan, summary);
  return joined(summary, {{"caveats", found}, {"warnings", warnings(found, arms)}});
}

bool looks_ahead(const Json& arm) {
  const auto* kind = learners().find(arm.value("learner", ""));
  return kind != nullptr && !kind->heads.policy;
}

bool is_on_gpu(const Json& arm) { return arm.value("device", "cpu") != "cpu"; }

Json arm_at(const Json& arm, const Json& row) {
  Json earlier = joined(arm, record(from_record<Spent>(row)));
  earlier["diagnosis"] = row;
  if (arm.contains("generations")) {
    earlier["generations"] = row.value("generations", 0);
  }
  return earlier;
}

ArmResult result_of(const Json& arm) {
  const Json& diagnosis = arm.at("diagnosis");
  Habits habits = from_record<Habits>(diagnosis);
  habits.looks_ahead = looks_ahead(arm);
  return {.spent = from_record<Spent>(arm),
          .cycles = diagnosis.value("generations", arm.value("generations", std::uint64_t{0})),
          .habits = habits,
          .is_on_gpu = is_on_gpu(arm)};
}

std::vector<std::string> caveats_of_run(Plan plan, const Json& summary, CycleCount cycles) {
  const Json arms = arms_of(summary);
  const Json match = summary.value("comparison", Json());
  SeedResult results;
  for (const auto& [name, arm] : arms.items()) {
    if (plan.kind == RunKind::train) {
      plan.arms.front().name = name;  // an experiment's arm is not named after its trainer
    }
    if (arm.contains("diagnosis")) {
      // The arms may have trained on since, and one further than the other.
      results[name] = result_of(match.is_object() ? joined(arm, match.at("arms").at(name)) : arm);
    }
  }
  return caveats(plan.arms, {&results, 1}, cycles);
}

std::vector<std::string> warnings_besides_caveats(const Json& summary) {
  auto others = summary.value("warnings", std::vector<std::string>());
  for (const std::string& caveat : summary.value("caveats", std::vector<std::string>())) {
    std::erase(others, caveat);
  }
  return others;
}

double mean_share_used(const Json& summary, const Budget& budget) {
  const Json arms = arms_of(summary);
  double sum = 0;
  for (const Json& arm : arms) {
    sum += std::min(1.0, budget.share_used(from_record<Spent>(arm)));
  }
  return arms.empty() ? 0 : sum / static_cast<double>(arms.size());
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
