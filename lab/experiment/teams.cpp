#include "lab/experiment/teams.hpp"

namespace c4 {

std::vector<Team> teams_of(const Plan& plan, int ranks) {
  const std::vector<JobId> jobs = jobs_of(plan);
  std::vector<Team> teams(std::min<std::size_t>(jobs.size(), ranks));
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    teams[i % teams.size()].jobs.push_back(jobs[i]);
  }
  const int most = plan.base.budget.time ? ranks / static_cast<int>(teams.size()) : ranks;
  for (int size = 1, next = static_cast<int>(teams.size()); size < most; ++size) {
    for (Team& team : teams) {
      // Series can be shared only where they were played.
      const Workload work = plan.arms[team.jobs.front().arm].config.workload();
      if (next < ranks && size < work.series && work.shared_series == 0) {
        team.helpers.push_back(next++);
      }
    }
  }
  return teams;
}

}  // namespace c4
