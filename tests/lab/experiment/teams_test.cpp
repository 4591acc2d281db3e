#include "lab/experiment/teams.hpp"

#include <set>

#include "lab/config/plan.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

RC_GTEST_PROP(Teams, EachJobIsInOneTeamAndNoRankInTwo, ()) {
  const int seeds = *rc::gen::inRange(1, 7);
  const int size = *rc::gen::inRange(1, 20);
  const std::vector<Team> teams =
      teams_of(read_plan(fmt::format("arms.normal.seed: 1\nseeds: {}", seeds), "test"), size);
  std::set<std::pair<int, std::size_t>> jobs;
  std::set<int> helpers;
  for (const Team& team : teams) {
    RC_ASSERT(team.helpers.empty() || team.jobs.size() == 1U);
    for (const JobId job : team.jobs) {
      RC_ASSERT(jobs.emplace(job.seed, job.arm).second);
    }
    for (const int helper : team.helpers) {
      RC_ASSERT(helper >= std::ssize(teams) && helper < size && helpers.insert(helper).second);
    }
  }
  RC_ASSERT(std::ssize(jobs) == 2 * seeds);
}

TEST(Teams, APopulationGetsTheSpareRanksUnlessTimeMustBeEqual) {
  const auto helpers = [](const std::string& budget) {
    return mapped(
        teams_of(make_plan(read_config("quick", read_override(budget)), RunKind::experiment), 5),
        &Team::helpers);
  };
  EXPECT_THAT(helpers("budget.games=100"), ElementsAre(ElementsAre(), ElementsAre(2, 3, 4)));
  EXPECT_THAT(helpers("budget.time=1s"), ElementsAre(ElementsAre(), ElementsAre(2)));
}

}  // namespace

}  // namespace c4
