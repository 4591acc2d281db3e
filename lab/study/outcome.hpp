#pragma once

#include "lab/study/comparisons.hpp"

namespace c4 {

/// An arm at the stage that speaks for it.
struct ArmOverSeeds {
  std::string name;
  double share = 1;               ///< of the budget
  std::vector<ArmSummary> seeds;  ///< those that have got there, each with a diagnosis

  [[nodiscard]] double mean(const std::function<double(const ArmSummary&)>& measure) const;
  /// The mean, the lowest and the highest. Empty if only the first release has trained it.
  [[nodiscard]] std::optional<Rating> rating_range() const;
};

struct StudyOutcome {
  std::vector<SeedState> seeds;
  std::vector<double> stage_ends;
  double share_used = 0;                     ///< of all budgets
  std::vector<StudyComparison> comparisons;  ///< those between arms first
  std::string strongest;                     ///< an arm, or `inconclusive`
  std::vector<ArmOverSeeds> arms;

  /// That of a study of two arms, once it has an interval; otherwise null.
  [[nodiscard]] const StudyComparison* only_comparison() const {
    return arms.size() == 2 && comparisons.front().elo ? comparisons.data() : nullptr;
  }
};

/// What its jobs' folders hold now, with verdicts as far as they have got.
Summary study_summary(const Plan& study, const fs::path& folder);

}  // namespace c4
