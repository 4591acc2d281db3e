#include <algorithm>
#include <cmath>

#include "lab/store/metrics_log.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/study/jobs.hpp"

namespace c4 {
namespace {

/// `compare.every` in percent, if the budget is in a unit that tells.
double stage_percent(const Config& study) {
  const auto& [unit, amount] = study.compare_every;
  const auto& [time, cpu, games] = study.budget;
  if (unit == Interval::Unit::games && games) {
    return 100 * amount / static_cast<double>(*games);
  }
  if (unit == Interval::Unit::seconds && (time || cpu)) {
    return 100 * amount / (time ? *time : *cpu);
  }
  if (unit == Interval::Unit::never) {
    return 100;
  }
  return unit == Interval::Unit::percent ? amount : Config().compare_every.amount;
}

/// The rows that a resume would keep.
std::vector<DiagnosisRow> saved_diagnoses(const ArmSummary& now, const fs::path& arm_folder) {
  std::vector<DiagnosisRow> rows = diagnosis_rows(arm_folder);
  std::erase_if(rows, [&](const DiagnosisRow& row) { return row.spent.games > now.spent.games; });
  return rows;
}

/// A comparison waits for the end of a step. One that is much later still was made for another
/// mark, before the budget or `compare.every` changed.
bool is_soon_after(const Spent& spent, const Budget& budget, double end, double stage) {
  const double share = budget.share_used(spent);
  const double three_steps = 3 * share / static_cast<double>(spent.steps);
  const double half_a_second = budget.share_used({.train_seconds = 0.5, .cpu_seconds = 0.5});
  return share - end <= std::max({three_steps, half_a_second, stage / 10});
}

}  // namespace

std::vector<double> stage_ends(const Config& study) {
  constexpr double shortest_percent = 5;
  const double every = stage_percent(study);
  const double percent = every * std::ceil(shortest_percent / every);
  std::vector<double> ends;
  for (int stage = 1; stage * percent < 99.9; ++stage) {
    ends.push_back(stage * percent / 100);
  }
  ends.push_back(1);
  return ends;
}

std::vector<std::optional<ArmSummary>> arm_at_stage_ends(const ArmSummary& now,
                                                         const fs::path& arm_folder,
                                                         const Config& config) {
  const std::vector<double> ends = stage_ends(config);
  const Budget budget = config.own_budget();
  const std::vector<DiagnosisRow> rows = saved_diagnoses(now, arm_folder);
  std::vector<std::optional<ArmSummary>> moments(ends.size() - 1);
  for (std::size_t stage = 0; stage < moments.size(); ++stage) {
    const auto row = std::ranges::find_if(rows, [&](const DiagnosisRow& each) {
      return budget.has_reached(each.spent, ends[stage]);
    });
    if (row != rows.end() && is_soon_after(row->spent, budget, ends[stage], ends.front())) {
      moments[stage] = now.at(*row);
    }
  }

  return moments;
}

std::size_t next_stage(const Plan& study, const fs::path& folder, Job job) {
  const std::vector<double> ends = stage_ends(study.base);
  const Plan plan = job_plan(study, job);
  const Summary status = job_status(study, folder, job);
  std::size_t next = ends.size() - 1;
  for (const ArmPlan& arm : plan.arms) {
    const fs::path place = folder / job_folder(study, job) / arm_subfolder(plan, arm);
    const ArmSummary* now = find_named(status.arms, arm.name);
    const auto rows = now != nullptr ? saved_diagnoses(*now, place) : std::vector<DiagnosisRow>();
    const Spent compared = rows.empty() ? Spent{} : rows.back().spent;
    next = std::min<std::size_t>(next, std::ranges::count_if(ends, [&](double end) {
                                   return plan.base.budget.has_reached(compared, end);
                                 }));
  }
  return next;
}

}  // namespace c4
