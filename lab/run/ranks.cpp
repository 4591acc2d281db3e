#include "lab/run/ranks.hpp"

#include <algorithm>

#include "base/ranks.hpp"
#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"
#include "lab/run/placement.hpp"
#include "lab/store/starting_models.hpp"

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

std::unique_ptr<Population> make_population(const ArmPlan& arm, const RankShare& share,
                                            Workers& workers) {
  const Config& config = arm.config;
  const Placement placement = place(config);
  std::unique_ptr<Population> own = make_population(
      placement.backend, config.population(placement.device), arm.rng().stream("weights"), workers);
  // Settled here, so that a helper with no GPU fails instead of falling back.
  Config settled = config;
  if (settled.device == "auto") {
    settled.device = placement.device.gpu ? this_machine().platform : "cpu";
  }
  if (workers.threads() < threads_or_all_cores(config.threads)) {
    settled.threads = workers.threads();  // held back to keep the race fair
  }
  for (const int helper : share.helpers) {
    ranks().send(helper, config_yaml(settled));
  }
  return share.helpers.empty() ? std::move(own) : spread_population(std::move(own), share);
}

void help(int leader, const fs::path& folder) {
  for (std::string yaml; !(yaml = ranks().receive(leader)).empty();) {
    Context context;
    Plan plan = read_plan(yaml, "the leader's config");
    read_starting_models(plan, folder, context);
    const ArmPlan& arm = plan.arms.front();
    Workers workers(threads_or_all_cores(arm.config.threads));
    serve_population(*make_population(arm, {}, workers), workers, leader);
  }
}

void dismiss(std::span<const int> helpers) {
  for (const int helper : helpers) {
    ranks().send(helper, "");
  }
}

}  // namespace c4
