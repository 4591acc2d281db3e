#include "lab/config/arm_pairs.hpp"
#include "lab/config/jobs.hpp"
#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"
#include "lab/store/players.hpp"
#include "lab/store/run_folder.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

Plan experiment_of(const std::string& yaml, const std::string& set = "threads=1") {
  Context context;
  const Plan plan =
      make_plan({.settings = read_settings(yaml, "run.yaml"), .overrides = read_override(set)},
                RunKind::experiment, lookup_for(context));
  EXPECT_EQ(plan_yaml(read_plan(plan_yaml(plan), "again")), plan_yaml(plan));
  return plan;
}

std::vector<std::string> names_in(const Plan& plan) {
  std::vector<std::string> names;
  std::ranges::transform(plan.arms, std::back_inserter(names), &ArmPlan::name);
  return names;
}

std::vector<std::string> pairs_in(const Plan& plan) {
  std::vector<std::string> pairs;
  for (const auto& [a, b] : compared_arms(plan.arms)) {
    pairs.push_back(fmt::format("{} {}", a, b));
  }
  return pairs;
}

TEST(Arms, AllPairsAreComparedUnlessSomeAreNamed) {
  EXPECT_THAT(pairs_in(experiment_of("arms: {a: , b: , c: }")), ElementsAre("b a", "c a", "c b"));
  EXPECT_THAT(pairs_in(experiment_of("arms: {a: , b: , c: }", "compare.against=b")),
              ElementsAre("a b", "c b"));
  EXPECT_THAT(pairs_in(experiment_of("arms: {a: {compare.against: [b, c]}, b: , c: "
                                     "{compare.against: a}}")),
              ElementsAre("a b", "c a"));
}

TEST(Arms, APlayerIsMetBesidesTheArmsAndAnArmOutranksOneOfItsName) {
  const Plan plan = experiment_of("arms: {a: , b: , c: }", "compare.against=[minimax:depth=2]");
  EXPECT_THAT(pairs_in(plan), ElementsAre("b a", "c a", "c b"));
  EXPECT_EQ(outside_pairs(plan).size(), 3U);
  const Plan named = experiment_of("arms: {a: , b: , best: }", "compare.against=[best, random]");
  EXPECT_THAT(pairs_in(named), ElementsAre("a best", "b best"));
  EXPECT_THAT(job_config(named, {.arm = 0}).against, ElementsAre("random"));
}

TEST(Sweeps, WithNoArmsEachCombinationIsOne) {
  const Plan plan =
      experiment_of("sweep:\n  learner: {rate: [0.01, 1e-4]}\n  network.hidden: [8, [4, 6]]");
  EXPECT_THAT(names_in(plan), ElementsAre("rate-0_01-hidden-8", "rate-0_01-hidden-4x6",
                                          "rate-1e-4-hidden-8", "rate-1e-4-hidden-4x6"));
  EXPECT_EQ(plan.arms[3].config.learner().adam.rate, 1e-4);
  EXPECT_THAT(plan.arms[3].config.network().hidden, ElementsAre(4, 6));
}

TEST(Sweeps, MultiplyTheArmsThatTheyConcernAndCompareLikeWithLike) {
  const Plan plan = experiment_of(
      "sweep: {series.games: [2, 4], genetic.population: [6, 8]}\n"
      "arms: {normal: , genetic: {compare.against: normal}, own: {series.games: 9}}",
      "sweep.genetic.population=[10]");
  EXPECT_THAT(pairs_in(plan), ElementsAre("genetic-games-2-population-10 normal-games-2",
                                          "genetic-games-4-population-10 normal-games-4"));
  EXPECT_EQ(plan.arms.back().name, "own");
  EXPECT_EQ(plan.arms[2].config.members(), 10);
  EXPECT_THAT(names_in(experiment_of("arms: {a: {sweep.seed: [1, 2]}}")),
              ElementsAre("a-seed-1", "a-seed-2"));
}

TEST(Arms, BadOnesAreRefusedWithTheirLine) {
  for (const auto& [yaml, cause] : std::vector<std::pair<std::string, std::string>>{
           {"arms: {a: }", "from 2 to 256 arms, and this one has 1"},
           {"arms: {a: , b: , c: {compare.against: d}}", "there is no arm \"d\""},
           {"compare.against: [minimax:depth=2,blunder=0.1]", "needs quotes"},
           {"compare.against: minimax:depth=0", "depth: 0 is out of range"},
           {"arms: {a: , b: {sweep.seed: [1, 2], compare.against: b}}", "no other arm"},
           {"arms: {a: {sweep.genetic.cull: [1, 2]}, genetic: }", "a does not train genetically"},
           {"sweep: {learner.rate: 0.1}", "lists the values"},
           {"sweep: {learner.rate: []}", "lists the values"},
           {"sweep: [1, 2]", "lists the values"},
           {"sweep: {learner.rate: [1, 1]}", "two arms are named \"rate-1\""},
           {"sweep: {learner.rate: [1, fast]}", "learner.rate"},
           {"sweep: {learner.rte: [1, 2]}", "the nearest key is \"learner.rate\""},
           {"sweep: {learner: [1, 2]}", "is a section"},
           {"sweep: {budget.time: [1s, 2s]}", "cannot be swept"},
           {"sweep: {genetic.population: [4, 8]}", "nothing here trains genetically"},
           {"sweep: {learner.good_moves: &s [1,2,3,4,5,6,7], series.games: *s, learner.rate: *s}",
            "256 arms"},
           {"sweep: {learner.good_moves: &s [1,2,3,4,5,6,7,8], series.games: *s}",
            "compare.against"},
           {"genetic: {population: 4, elite: 3}", "do not fit"},
           {"genetic: {population: 4, hall_of_fame: 5}", "larger than the population"},
           {"{backend: eigen, precision: bfloat16}", "only in float32"},
           {"{backend: stacked, learner.kind: alphazero}", "by the last-move rule or by td"}}) {
    EXPECT_THAT(refusal([&] { experiment_of(yaml); }),
                AllOf(HasSubstr("run.yaml, line 1"), HasSubstr(cause)));
  }
  EXPECT_THAT(refusal([] { experiment_of("sweep: {learner.rate: [1, 2]}", "learner.rate=3"); }),
              HasSubstr("would do nothing"));
}

TEST(Jobs, EachHasItsOwnRandomnessBudgetAndFallingRate) {
  const Plan study = experiment_of(
      "{seeds: 2, budget.games: 100, learner.kind: td, arms: {a: , b: , c: {budget.times: 2.5}}}");
  std::set<std::uint64_t> seeds;
  for (const JobId job : jobs_of(study)) {
    const ArmPlan arm = read_plan(config_yaml(job_config(study, job)), "job").arms.front();
    const Config& config = arm.config;
    seeds.insert(arm.rng().next());
    EXPECT_EQ(config.budget.games, arm.name == "c" ? 250U : 100U);
    EXPECT_THAT(config.budget_history, ElementsAre(PastBudget{config.budget}));
  }
  EXPECT_EQ(seeds.size(), 6U);
  EXPECT_EQ(job_folder(study, "run", jobs_of(study)[3]), "seed-2/c");
}

TEST(Arms, ASweepThatNoArmCouldUseIsRefusedByItsCause) {
  const auto why = [](const std::string& yaml) {
    return refusal([&] { read_plan(yaml, "test"); });
  };
  EXPECT_THAT(why("arms: {normal: , b: }\nsweep.genetic.populaton: [4, 6]"),
              HasSubstr("nothing here trains genetically"));
  EXPECT_THAT(why("arms: {a: {trainer: genetc, sweep.genetic.population: [4, 6]}}"),
              HasSubstr("is not one of"));
}

TEST(Arms, VariantsAgreeByTheirSweptValuesAndNotByTheDefaultsThatFollow) {
  const Plan plan = read_plan(
      "arms: {a: {compare.against: b}, b: {learner.decay.to: 0.1}}\nsweep.learner.decay.games: "
      "[none, 100]\nbudget.games: 500",
      "test");
  EXPECT_THAT(plan.arms[0].config.against, ElementsAre("b-games-none"));
}

TEST(Arms, ALoneArmNamedAfterATrainerMeetsNormalTraining) {
  const Plan plan = read_plan("arms.climbing.climbing.step: 0.5", "test");
  EXPECT_THAT(mapped(plan.arms, [](auto& arm) { return arm.config.trainer; }),
              ElementsAre("normal", "climbing"));
}

}  // namespace
}  // namespace c4
