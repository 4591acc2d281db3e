#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/files.hpp"
#include "lab/config/config.hpp"
#include "train/populations/population.hpp"

/// How the ranks divide the work, and both sides of lending them to an arm.
namespace c4 {

/// Each team takes whole jobs. Its leader keeps the run, and its helpers only play series.
struct Team {
  int leader = 0;
  std::vector<int> helpers;
  std::vector<int> jobs;  ///< counting from 0
};

int team_count(int jobs, int rank_count);
Team team_of(int rank, int jobs, int rank_count);

/// For each arm. With a time budget they get equal shares, even if a rank is left idle.
std::vector<RankShare> share_ranks(const Plan& plan, std::span<const int> helpers);

/// The arm's members, on its device and spread over its ranks.
std::unique_ptr<Population> make_population(const ArmPlan& arm, const RankShare& share,
                                            Workers& workers);

/// A helper's whole life: it serves one arm after another, until dismissed.
void help(int leader, const fs::path& folder);
void dismiss(std::span<const int> helpers);

}  // namespace c4
