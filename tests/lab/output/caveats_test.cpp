#include "lab/output/caveats.hpp"

#include "lab/config/plan.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

using testing::IsEmpty;

ArmSummary healthy(const std::string& name) {
  ArmSummary arm{.name = name,
                 .spent = {.games = 1000, .train_seconds = 10, .cpu_seconds = 10},
                 .cycles = Cycles{"generation", 10}};
  arm.diagnosis.emplace().habits = {.blocks = 0.9, .column_use = {0, 0, 0.3, 0.4, 0.3}};
  return arm;
}

/// Of two arms, with so many seeds, of which the first `changed` have this change to `genetic`.
std::vector<std::string> caveats_with(const std::function<void(ArmSummary&)>& change,
                                      const std::string& keys = "budget.time: 10s", int seeds = 1,
                                      int changed = 1) {
  std::vector<SeedResult> results(seeds, {healthy("normal"), healthy("genetic")});
  for (int seed = 0; seed < changed; ++seed) {
    change(results[seed][1]);
  }
  return caveats(read_plan("arms.normal.seed: 1\n" + keys, "test").arms, results);
}

void no_change(ArmSummary& /*arm*/) {}

TEST(Caveats, AFairRaceHasNone) { EXPECT_THAT(caveats_with(no_change), IsEmpty()); }

TEST(Caveats, CollapsesAreCountedOverTheSeeds) {
  const auto collapse = [](ArmSummary& arm) { arm.diagnosis->habits = {.column_use = {0, 1}}; };
  EXPECT_THAT(caveats_with(collapse), ElementsAre(HasSubstr("plays column 2 in 100.0%")));
  EXPECT_THAT(caveats_with(collapse, "", 4, 3),
              ElementsAre(HasSubstr("genetic collapsed into one column in 3 of 4 seeds")));
}

TEST(Caveats, FewGenerationsMatterWhereThereIsACull) {
  const auto nine = [](ArmSummary& arm) { arm.cycles->count = 9; };
  EXPECT_THAT(caveats_with(nine), ElementsAre(HasSubstr("genetic had 9 generations")));
  EXPECT_THAT(caveats_with(nine, "", 2), ElementsAre(HasSubstr("had 9 to 10 generations")));
  EXPECT_THAT(caveats_with(nine, "genetic.cull: 0"), IsEmpty());
  EXPECT_THAT(caveats_with([](ArmSummary& arm) { arm.cycles->count = 0; }, "genetic.cull: 0"),
              ElementsAre(HasSubstr("did not finish one generation")));
}

TEST(Caveats, ProcessorTimesMayDifferBy15Percent) {
  const auto taking = [](double seconds) {
    return [=](ArmSummary& arm) { arm.spent.cpu_seconds = seconds; };
  };
  EXPECT_THAT(caveats_with(taking(11.4)), IsEmpty());
  EXPECT_THAT(caveats_with(taking(11.6)),
              ElementsAre(HasSubstr("genetic had 1.16 times as much processor time as normal")));
  EXPECT_THAT(caveats_with(taking(5)), ElementsAre(HasSubstr("normal had 2.00 times")));
  EXPECT_THAT(caveats_with(taking(30), "arms.genetic.budget.times: 3"),
              ElementsAre(HasSubstr("as budget.times asks")));
  EXPECT_THAT(caveats_with(taking(20), "arms.genetic.budget.times: 1.1"),
              ElementsAre(HasSubstr("Compute was unequal: genetic had 2.00")));
  EXPECT_THAT(caveats_with(taking(19), "budget.games: 1000"), IsEmpty());
  EXPECT_THAT(caveats_with(taking(21), "budget.games: 1000"), ElementsAre(HasSubstr("2.10 times")));
  EXPECT_THAT(caveats_with([](ArmSummary& arm) { arm.device = "cuda:0"; }),
              ElementsAre(HasSubstr("genetic had a GPU, unlike normal")));
}

TEST(Caveats, OnACardEqualTimeNeedsEqualBatches) {
  std::vector on_a_card{healthy("normal"), healthy("genetic")};
  on_a_card[0].device = on_a_card[1].device = "cuda:0";
  const std::vector<SeedResult> seeds{on_a_card};
  const auto of = [&](const std::string& keys) {
    return caveats(read_plan("arms.normal.seed: 1\n" + keys, "test").arms, seeds);
  };
  EXPECT_THAT(of("budget.time: 10s"),
              ElementsAre(HasSubstr("genetic played 2,000 games at once and normal 100")));
  EXPECT_THAT(of("arms.normal.series.games: 2000"), IsEmpty());
  EXPECT_THAT(of("budget.games: 1000"), IsEmpty());
}

TEST(Caveats, LookAheadMattersOnlyAgainstAModelWithout) {
  EXPECT_THAT(caveats_with(no_change, "arms.genetic.learner.kind: td"),
              ElementsAre(HasSubstr("Look-ahead helps genetic but not normal")));
  EXPECT_THAT(caveats_with(no_change, "learner.kind: td"), IsEmpty());
  EXPECT_THAT(caveats_with(no_change, "arms.genetic.learner.kind: alphazero"), IsEmpty());
}

}  // namespace
}  // namespace c4
