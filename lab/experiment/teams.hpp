#pragma once

#include "lab/config/jobs.hpp"

/// How the ranks divide the work.
namespace c4 {

/// Its leader keeps whole jobs. Its helpers only play series, and then it has one job.
struct Team {
  std::vector<JobId> jobs;
  std::vector<int> helpers;
};

/// The leader of each is the rank of its number. Spare ranks go to jobs that can use them, under a
/// time budget in equal shares, so some may be left idle.
std::vector<Team> teams_of(const Plan& plan, int ranks);

}  // namespace c4
