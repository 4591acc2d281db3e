#include "lab/run/rank_teams.hpp"

#include <algorithm>

namespace c4 {

int team_count(int jobs, int rank_count) { return std::min(jobs, rank_count); }

Team team_of(int rank, int jobs, int rank_count) {
  const int teams = team_count(jobs, rank_count);
  Team team{.leader = rank % teams};
  for (int helper = team.leader + teams; helper < rank_count; helper += teams) {
    team.helpers.push_back(helper);
  }
  for (int job = team.leader; job < jobs; job += teams) {
    team.jobs.push_back(job);
  }
  return team;
}

std::vector<RankShare> share_ranks(const Plan& plan, std::span<const int> helpers) {
  std::vector<RankShare> shares(plan.arms.size());
  if (helpers.empty()) {
    return shares;
  }
  const auto most_useful = [&](std::size_t arm) {
    // Series can be shared only where they were played.
    const Config& config = plan.arms[arm].config;
    const std::size_t series_in_a_round =
        config.workload().shared_series > 0 ? 1 : config.workload().series;
    const std::size_t equal_share = (helpers.size() + 1) / shares.size();
    return plan.base.budget.time ? std::min(series_in_a_round, equal_share) : series_in_a_round;
  };
  // The leader trains the first arm, and the helpers are dealt out in turn from the second.
  for (std::size_t arm = 1; arm < shares.size(); ++arm) {
    shares[arm].includes_own = false;
  }
  auto next = helpers.begin();
  for (std::size_t turn = 1; turn <= helpers.size() * shares.size() && next != helpers.end();
       ++turn) {
    RankShare& share = shares[turn % shares.size()];
    if (share.helpers.size() + (share.includes_own ? 1 : 0) < most_useful(turn % shares.size())) {
      share.helpers.push_back(*next++);
    }
  }
  return shares;
}

}  // namespace c4
