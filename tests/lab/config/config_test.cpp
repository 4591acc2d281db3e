#include "genetic/settings.hpp"
#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"
#include "lab/job/memory.hpp"
#include "tests/support/runs.hpp"

namespace c4 {
namespace {

Plan plan_of(const std::string& yaml, RunKind kind = RunKind::train) {
  return make_plan({.name = "test", .settings = read_settings(yaml, "test.yaml")}, kind);
}

Plan preset(const std::string& name, RunKind kind, const std::vector<std::string>& sets = {}) {
  return make_plan(read_config(name, overrides_of(sets)), kind);
}

TEST(Config, DefaultsAreTheOriginalNumbers) {
  const Config config = plan_of("{}").base;
  EXPECT_EQ(config.series_games, 100);
  EXPECT_EQ(config.learner().extra_good_moves, 5);
  EXPECT_EQ(config.of<GeneticSettings>().population, 40);
  EXPECT_EQ(config.of<GeneticSettings>().cull_count(), 20);
  EXPECT_EQ(config.of<GeneticSettings>().mutation.rate, 0.01);
  EXPECT_EQ(config.of<GeneticSettings>().mutation.low, -2);
  EXPECT_EQ(config.of<GeneticSettings>().mutation.high, 2);
  EXPECT_EQ(config.compare_games, 2000);
}

TEST(Config, OriginalIsTheClosestReading) {
  for (const auto& [name, config] : preset("original", RunKind::experiment).arms) {
    EXPECT_EQ(config.trainer, name);
    EXPECT_EQ(config.learner().moves, MoveChoice::highest);
    EXPECT_EQ(config.learner().update, UpdateAfter::game);
    EXPECT_EQ(config.learner().explore, 0.1);
    EXPECT_EQ(config.budget.time, 20 * 86400);
  }
}

TEST(Config, QuickKeepsTheOriginalMethodAndTreatsBothArmsAlike) {
  const Plan plan = preset("quick", RunKind::experiment);
  Config genetic = plan.arms[1].config;
  const Config original = preset("original", RunKind::experiment).arms[1].config;
  for (const Option& option : all_options()) {
    if (option.key.starts_with("genetic.") || option.key == "compare.games" ||
        option.key == "learner.kind" || option.key == "learner.good_moves") {
      EXPECT_EQ(option.write(genetic), option.write(original)) << option.key;
    }
  }
  genetic.trainer = "normal";
  EXPECT_EQ(config_yaml(genetic), config_yaml(plan.arms[0].config));
}

TEST(Config, TheResolvedTextReadsBackToItself) {
  const Plan plan =
      preset("quick", RunKind::experiment,
             {"name=a: #b \"é\"", "arms.genetic.network.hidden=[7, 9]", "budget.games=1e6",
              "compare.every=5000", "genetic.cull=3", "arms.normal.learner.rate=1e-5"});
  const Plan again = plan_of(plan_yaml(plan), RunKind::experiment);
  EXPECT_EQ(again.base.name, "a: #b \"é\"");
  EXPECT_THAT(again.arms[1].config.network().hidden, ElementsAre(7, 9));
  EXPECT_THAT(again.arms[0].config.network().hidden, ElementsAre(64));
  EXPECT_EQ(again.arms[0].config.learner().adam.rate, 1e-5);
  EXPECT_EQ(plan_yaml(again), plan_yaml(plan));
}

TEST(Config, ABudgetSetOnTheCommandLineReplacesTheFiles) {
  EXPECT_EQ(preset("normal", RunKind::train, {"budget.games=500"}).base.budget,
            Budget{.games = 500});
  EXPECT_EQ(preset("normal", RunKind::train, {"budget.games=500", "budget.cpu=2s"}).base.budget,
            (Budget{.cpu = 2, .games = 500}));
}

TEST(Config, NothingThatFollowsAValueOnTheCommandLineIsDropped) {
  EXPECT_THAT(refusal([] { read_override("network.hidden=[64], [32]"); }), HasSubstr("comma"));
  EXPECT_THAT(refusal([] { read_override("network.hidden=[64] [32]"); }), HasSubstr("one value"));
}

TEST(Config, FilesAsPeopleSaveThemGiveTheSameRun) {
  const std::string clean = plan_yaml(
      plan_of("device: cpu\nbudget: {time: 90m, games: 1000000}\nlearner:\n  rate: 0.002\n"));
  for (const char* yaml : {
           "\xEF\xBB\xBF"
           "device: CPU\r\nbudget:\r\n  time: 1h30m\r\n  games: 1_000_000\r\n"
           "learner:\r\n  rate: 2e-3 # fast\r\n",
           "---\ndevice: 'cpu'\nbudget.time: 1.5 hours\nbudget.games: \"1e6\"\nlearner.rate: .002",
           "x-base: &base {rate: 0.002, explore: 0.5}\nlearner:\n  <<: *base\n  explore: 10%\n"
           "device: cpu\nbudget: {time: 5400s, games: 1000000}\nnetwork:\n...\n",
       }) {
    EXPECT_EQ(plan_yaml(plan_of(yaml)), clean) << yaml;
  }
}

TEST(Config, EachFaultIsNamedWithItsLine) {
  for (const auto& [yaml, message] : std::vector<std::pair<std::string, std::string>>{
           {"seed: 1\ngenetic:\n  populaton: 4",
            R"(line 3: unknown key "genetic.populaton"; the nearest key is "genetic.population")"},
           {"population: 4", "the nearest key is \"genetic.population\""},
           {"genetic:\n  mutation:\n    rate: 5",
            "line 3: genetic.mutation.rate: 5 is out of range"},
           {"trainer: genetic\ngenetic.cull: 20\ngenetic.population: 8", "line 3: genetic.pop"},
           {"genetic.population: 4", "add `trainer: genetic`"},
           {"trainer: genetic\ngenetic: {population: 3, cull: 30%}", "is nobody"},
           {"genetic.cull: 1.0", "one member or all"},
           {"network.hidden: [1,024]", "ambiguous"},
           {"games: 100", "the nearest key is \"budget.games\""},
           {"compare.every: 0.25", "25%"},
           {"learner:\n  rate:0.01", "a space after the colon"},
           {"trainer: genetic\ngenetic.population: 9999\nnetwork.hidden: [1, 1, 1, 1, 1]",
            "layers in all"},
           {"genetic.population: 1", "from 2 to"},
           {"trainer: genetic\ngenetic.mutation.low: 3", "is above its high"},
           {"learner.rate: 0,001", "comma"},
           {"learner.moves: best", "not one of: highest, sampled"},
           {"learner: 3", "is a section"},
           {"seed:", "line 1: seed: it has no value"},
           {"seed: [1, 2]", "not a list"},
           {"budget.time: 60", "no unit"},
           {"compare.every: 60", "no unit"},
           {"compare.games: 101", "odd"},
           {"network.hidden: 64, 64", "in brackets"},
           {"network.hidden: [8192, 8192, 8192]", "the limit is"},
           {"learner:\n\trate: 1", "line 2: a tab"},
           {"seed: 1\nseed: 2", "line 2: duplicate key"},
           {"learner.rate: 1\nlearner:\n  rate: 2", "line 3: duplicate key"},
           {"seed: 1\n---\nseed: 2", "line 3: a second YAML document"},
           {"{seed: 1},", "line 1: this is not valid YAML: a stray comma"},
           {"seed: 1\n---\n,", "line 3: this is not valid YAML: a stray comma"},
           {"# a:\u00A0b\nseed:\u00A01\nthreads: 2", "line 2: this line has a no-break space"},
           {"seed:1", "a space after the colon"},
           {"network.hidden: [1, 2\nseed: 1", "not valid YAML"},
           {"a: &a\n  <<: *a", "refers to itself"},
           {"# nothing", "is empty"},
           {"arms: {a: {seed: 1}}", "`experiment`"},
       }) {
    EXPECT_THAT(refusal([&] { plan_of(yaml); }), AllOf(HasSubstr("test.yaml"), HasSubstr(message)));
  }
}

TEST(Config, FaultsInArmsAreNamed) {
  for (const auto& [yaml, message] : std::vector<std::pair<std::string, std::string>>{
           {"arms: {a: {sed: 1}, b: {}}", "the nearest key is \"arms.a.seed\""},
           {"arms: {a: {budget.time: 1s}, b: {}}", "all arms share this key"},
           {"arms: {a/b: , b: }", "letters, digits"},
           {"trainer: normal", "`train`"},
       }) {
    EXPECT_THAT(refusal([&] { plan_of(yaml, RunKind::experiment); }), HasSubstr(message));
  }
  EXPECT_THAT(refusal([] { preset("quick", RunKind::experiment, {"trainer=genetic"}); }),
              HasSubstr("would do nothing"));
  EXPECT_THAT(refusal([] { preset("quick", RunKind::experiment, {"arms.genetc.seed=2"}); }),
              HasSubstr("no arm \"genetc\""));
}

TEST(Config, AnArmNamedAfterATrainerHasIt) {
  for (const char* yaml : {"arms: {Normal: , Genetic: }", "trainer: genetic\narms: {genetic: }",
                           "trainer: normal\narms.genetic.seed: 2"}) {
    const Plan plan = plan_of(yaml, RunKind::experiment);
    EXPECT_EQ(plan.arms[0].config.trainer, "normal") << yaml;
    EXPECT_EQ(plan.arms[1].config.trainer, "genetic") << yaml;
  }
}

TEST(Config, ARunTooLargeForMemoryIsRefused) {
  const Plan plan = preset("genetic", RunKind::train,
                           {"genetic.population=10000", "network.hidden=[8192, 8192]"});
  EXPECT_THAT(refusal([&] { require_memory(plan); }), HasSubstr("GB of memory"));
}

RC_GTEST_PROP(Config, AKeyWithALetterMissingIsFound, (std::uint64_t seed)) {
  Rng rng(seed);
  const std::string& key = all_options()[rng.below(all_options().size())].key;
  const std::string typo = std::string(key).erase(rng.below(key.size() - 1), 1);
  RC_PRE(typo != "sees" && typo != "budget.tims" && typo != "es.hate");  // as near to another key
  RC_ASSERT(refusal([&] { plan_of(typo + ": 1"); }).ends_with('"' + key + '"'));
}

}  // namespace
}  // namespace c4
