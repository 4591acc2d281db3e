#include "lab/run/ranks.hpp"

#include <set>

#include "lab/config/plan.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

RC_GTEST_PROP(Teams, EachJobAndEachRankIsInOneTeam, ()) {
  const int jobs = *rc::gen::inRange(1, 12);
  const int size = *rc::gen::inRange(1, 12);
  std::multiset<int> all_jobs;
  for (int rank = 0; rank < size; ++rank) {
    const Team team = team_of(rank, jobs, size);
    RC_ASSERT(std::ranges::count(team.helpers, rank) == (rank == team.leader ? 0 : 1));
    if (rank == team.leader) {
      all_jobs.insert(team.jobs.begin(), team.jobs.end());
    }
  }
  RC_ASSERT(std::ssize(all_jobs) == jobs);
  RC_ASSERT(std::set(all_jobs.begin(), all_jobs.end()).size() == all_jobs.size());
}

TEST(Teams, APopulationGetsTheSpareRanksUnlessTimeMustBeEqual) {
  const auto shares = [](const std::string& budget) {
    return share_ranks(make_plan(read_config("quick", read_override(budget)), RunKind::experiment),
                       std::array{1, 2, 3, 4});
  };
  EXPECT_THAT(shares("budget.games=100")[0].helpers, ElementsAre());
  EXPECT_THAT(shares("budget.games=100")[1].helpers, ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(shares("budget.time=1s")[1].helpers, ElementsAre(1, 2));
  EXPECT_FALSE(shares("budget.time=1s")[1].includes_own);
}

}  // namespace
}  // namespace c4
