#include "lab/experiment/seed.hpp"

namespace c4 {
namespace {

/// An arm's comparisons, measured in stages.
struct Timeline {
  const ArmSummary& now;
  std::span<const DiagnosisRow> rows;
  Budget budget;
  Interval stage;

  [[nodiscard]] double stages_in(const Spent& spent) const { return stage.elapsed(spent, budget); }

  /// Null if it has not got there.
  [[nodiscard]] const DiagnosisRow* first_after(double stages) const {
    const auto row = std::ranges::find_if(
        rows, [&](const DiagnosisRow& each) { return stages_in(each.spent) >= stages; });
    return row == rows.end() ? nullptr : &*row;
  }

  /// A comparison waits for the end of a step. One that is much later still was made for another
  /// mark, before the budget or `compare.every` changed.
  [[nodiscard]] bool is_soon_after(const Spent& spent, double stages) const {
    const double three_steps = 3 * stages_in(spent) / static_cast<double>(spent.steps);
    const double half_a_second = stages_in({.train_seconds = 0.5, .cpu_seconds = 0.5});
    return stages_in(spent) - stages <= std::max({three_steps, half_a_second, 0.1});
  }
};

/// With one seed, a stage ends wherever its earliest arm was compared, and an arm that finished
/// before that stands as it ended.
Standing standing_after(double stages, std::span<const Timeline> arms, bool is_one_seed) {
  Standing standing;
  double earliest = std::numeric_limits<double>::infinity();
  for (const Timeline& arm : arms) {
    if (const DiagnosisRow* row = arm.first_after(stages)) {
      earliest = std::min(earliest, arm.stages_in(row->spent));
      standing.share = std::min(standing.share, arm.budget.share_used(row->spent));
    }
  }
  for (const Timeline& arm : arms) {
    const DiagnosisRow* row = arm.first_after(stages);
    if (row != nullptr && arm.is_soon_after(row->spent, is_one_seed ? earliest : stages)) {
      standing.arms.push_back(arm.now.at(*row));
    } else if (row == nullptr && is_one_seed && arm.now.status == RunStatus::finished &&
               !arm.rows.empty()) {
      standing.arms.push_back(arm.now.at(arm.rows.back()));
    }
  }
  standing.share = std::floor(standing.share * 1e4 * (1 + Budget::rounding_slack)) / 1e4;
  return standing;
}

}  // namespace

std::vector<Standing> standings_of(const Plan& plan, const SeedState& seed) {
  const bool is_one_seed = plan.base.seeds == 1;
  const Interval stage = is_one_seed ? plan.base.compare_every : stage_length(plan.base);
  std::vector<Timeline> arms;
  std::set<double> ends;
  Standing last;
  for (const ArmSummary& now : seed.arms) {
    const Config& config = find_named(plan.arms, now.name)->config;
    const Timeline& arm = arms.emplace_back(Timeline{
        now, seed.diagnoses.at(now.name), config.own_budget(), stage.times(config.budget_times)});
    for (const DiagnosisRow& row : is_one_seed ? arm.rows : arm.rows.first(0)) {
      ends.insert(arm.budget.share_used(row.spent) < 1 ? std::floor(arm.stages_in(row.spent)) : 0);
    }
    if (now.status == RunStatus::finished) {
      last.arms.push_back(now);
    }
  }
  for (int end = 1; !is_one_seed && end * stage.amount < 99.9; ++end) {
    ends.insert(end);
  }
  ends.erase(0);
  std::vector<Standing> all;
  for (const double end : ends) {
    Standing& standing = all.emplace_back(standing_after(end, arms, is_one_seed));
    standing.share = is_one_seed ? standing.share : end * stage.amount / 100;
  }
  all.push_back(last);
  return all;
}

}  // namespace c4
