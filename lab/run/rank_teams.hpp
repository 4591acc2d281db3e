#pragma once

#include <memory>
#include <span>
#include <vector>

#include "lab/config/config.hpp"
#include "train/populations/spread_population.hpp"

/// How the ranks divide the work. Each team takes whole jobs. Its leader keeps the run,
/// and its helpers only play series.
namespace c4 {

struct Team {
  int leader = 0;
  std::vector<int> helpers;
  std::vector<int> jobs;  ///< counting from 0
};

int team_count(int jobs, int rank_count);
Team team_of(int rank, int jobs, int rank_count);

/// For each arm. With a time budget they get equal shares, even if a rank is left idle.
std::vector<RankShare> share_ranks(const Plan& plan, std::span<const int> helpers);

}  // namespace c4
