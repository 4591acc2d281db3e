#pragma once

#include "lab/experiment/seed.hpp"
#include "lab/experiment/verdict.hpp"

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
struct Comparison : Judged {
  bool is_between_arms = true;
  std::vector<SeedMatch> by_seed;
  std::vector<Judged> curve;  ///< at each stage that has an interval

  /// With `a` and `b` swapped.
  [[nodiscard]] Comparison turned() const;
};

/// The stage that speaks for an arm or a pair: the last, once half of the seeds that have begun are
/// there, and until then the latest of those that most seeds have ended.
std::size_t leading_stage(std::span<const SeedState> seeds,
                          const std::function<bool(const Standing&)>& is_there);
std::size_t leading_stage(std::span<const SeedState> seeds, const ArmPair& pair);

/// The pairs' intervals hold together.
std::vector<Comparison> compare_over_seeds(const Plan& plan, std::span<const ArmPair> pairs,
                                           std::span<const SeedState> seeds);

/// An arm at the stage that speaks for it.
struct ArmOverSeeds {
  std::string name;
  double share = 1;               ///< of the budget
  std::vector<ArmSummary> seeds;  ///< those that have got there, each with a diagnosis

  [[nodiscard]] double mean(const std::function<double(const ArmSummary&)>& measure) const;
  /// The mean, the lowest and the highest. Empty if no seed was rated.
  [[nodiscard]] std::optional<Rating> rating_range() const;
};

/// How a run stands, with verdicts as far as it has got.
struct Summary : RunState {
  Plan plan;
  std::vector<SeedState> seeds;
  double share_used = 0;                ///< of all budgets
  std::vector<Comparison> comparisons;  ///< those between arms first
  std::string strongest;                ///< an arm, or `inconclusive`
  std::vector<ArmOverSeeds> arms;
  std::optional<double> seconds_left;  ///< if it is live, and knows

  /// That of an experiment of two arms, once it has an interval; otherwise null.
  [[nodiscard]] const Comparison* only_comparison() const {
    return arms.size() == 2 && comparisons.front().elo ? comparisons.data() : nullptr;
  }
  /// The latest of an experiment that is no study, once it has one; otherwise null.
  [[nodiscard]] const NamedMatch* only_match() const {
    return plan.is_study() || seeds.front().matches.empty() ? nullptr
                                                            : &seeds.front().matches.back();
  }
  /// The first seed's arms that have a summary.
  [[nodiscard]] std::vector<ArmSummary> first_arms() const;
  /// What went wrong in its jobs, besides its `error`.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// What resumes changed in the first seed's jobs. A key of one arm alone has `arms.NAME.` in
  /// front.
  [[nodiscard]] std::vector<NotedChange> changes() const;
};

/// `unless_finished` is its state if any of the seeds has not finished.
Summary summary_of(Plan plan, std::vector<SeedState> seeds, RunState unless_finished);

/// What its jobs' folders hold now.
Summary read_jobs(const Plan& plan, const fs::path& folder, RunState unless_finished);

/// Any run's, seed's or job's. One whose process has gone is `interrupted`. Throws InputError if
/// the folder holds no run.
Summary read_status(const fs::path& folder);

/// A job's message, with its folder's name in front unless it begins with that.
std::string attributed(const std::string& job_folder, const std::string& message);

}  // namespace c4
