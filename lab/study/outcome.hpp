#pragma once

#include "lab/study/seed.hpp"
#include "lab/study/verdict.hpp"

namespace c4 {

/// What a pair's matches at the end of one stage show.
struct Judged : Judgement {
  double share = 1;  ///< of the budget
  std::size_t seeds = 0;
};

struct SeedMatch {
  std::uint64_t seed = 0;
  Tally tally;
  double elo = 0;
};

/// A pair over the seeds, at the stage that speaks for it.
struct StudyComparison : Judged {
  bool is_between_arms = true;
  std::vector<SeedMatch> by_seed;
  std::vector<Judged> curve;  ///< at each stage that has an interval

  /// The same from the other side.
  [[nodiscard]] StudyComparison turned() const;
};

/// The stage that speaks for an arm or a pair: the last, once half of the seeds that have begun are
/// there, and until then the latest of those that most seeds have ended.
std::size_t leading_stage(std::span<const SeedState> seeds,
                          const std::function<bool(const Standing&)>& is_there);
std::size_t leading_stage(std::span<const SeedState> seeds, const ArmPair& pair);

/// The pairs' intervals hold together.
std::vector<StudyComparison> compare_over_seeds(const Plan& study, std::span<const ArmPair> pairs,
                                                std::span<const SeedState> seeds);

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
