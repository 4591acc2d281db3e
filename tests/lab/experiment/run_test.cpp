#include "genetic/lineage.hpp"
#include "lab/store/metrics_log.hpp"
#include "lab/store/records.hpp"
#include "nn/model_file.hpp"
#include "tests/support/runs.hpp"

namespace c4 {
namespace {

TEST(Run, TheSameSeedGivesTheSameFilesOnAnyThreadsAndWithAnyComparisons) {
  for (const std::string backend : {"backend=eigen", "backend=torch", "backend=stacked"}) {
    const TemporaryFolder runs;
    const auto models = [&](const std::string& folder, const std::string& change,
                            const std::string& another) {
      run_preset("quick", runs / folder,
                 {backend, "budget.games=900", "genetic.population=7", "series.games=20",
                  "network={kind: perceptron, inputs: plain, hidden: [128, 128]}",
                  "compare.games=20", change, another});
      return std::pair(contents(runs / folder / "normal/model.safetensors"),
                       contents(runs / folder / "genetic/model.safetensors"));
    };
    const auto one_thread = models("a", "threads=1", "compare.every=never");
    EXPECT_TRUE(models("b", "threads=2", "compare.every=34%") == one_thread);
    EXPECT_TRUE(models("c", "threads=7", "checkpoint.every=400") == one_thread);
    EXPECT_FALSE(models("d", "threads=1", "seed=2") == one_thread);
  }
}

TEST(Run, BothArmsPayForEveryGameAndMeetAtEachComparison) {
  const TemporaryFolder runs;
  const Json summary = run_preset(
      "quick", runs / "run", {"budget.games=2400", "genetic.population=4", "compare.every=25%"});
  EXPECT_EQ(summary["arms"]["normal"]["games"], 2400);
  EXPECT_EQ(summary["arms"]["genetic"]["games"], 2400);
  EXPECT_EQ(summary["arms"]["genetic"]["generations"], 4);
  EXPECT_EQ(summary["comparison"]["games"], 2000);
  std::vector<int> games;
  for (const Json& row : metric_rows(runs / "run", "comparison")) {
    EXPECT_EQ(row["arms"]["normal"]["games"], row["arms"]["genetic"]["games"]);
    games.push_back(row["arms"]["normal"]["games"]);
  }
  EXPECT_THAT(games, ElementsAre(600, 1200, 1800, 2400));
}

TEST(Run, TheSavedChampionHasTheBenefitOfAnUnfinishedGeneration) {
  const TemporaryFolder runs;
  const auto champion = [&](const std::string& games) {
    run_preset("genetic", runs / games, {"budget.games=" + games, "genetic.population=4"});
    return load_model(runs / games / "model.safetensors");
  };
  const Model second = champion("1200");
  EXPECT_EQ(second.origin.generation, 2U);
  const Model later = champion("1600");
  EXPECT_EQ(later.origin.games, 1600U);
  EXPECT_FALSE(later.weights == second.weights);
  EXPECT_TRUE(champion("600") == load_model(runs / "1200/first-champion.safetensors"));
}

TEST(Run, TheVerdictNamesTheArmThatLearned) {
  const TemporaryFolder runs;
  for (const auto& [learner, idler] : {std::pair("normal", "genetic"), {"genetic", "normal"}}) {
    const Json summary =
        run_preset("quick", runs / learner,
                   {"budget.games=40000", "compare.every=never", "genetic.population=3",
                    fmt::format("arms.{}.learner.rate=0", idler)});
    EXPECT_EQ(summary["verdict"], learner);
    EXPECT_THAT(summary["verdict_text"].get<std::string>(),
                testing::StartsWith(fmt::format("{} is stronger than {}", learner, idler)));
    const Json& diagnosis = summary["arms"][learner]["diagnosis"];
    EXPECT_GT(diagnosis["beats_random"], 0.8);
    EXPECT_GT(diagnosis["against_earlier_self"]["elo_low"], 0);
    if (std::string_view(learner) == "genetic") {
      EXPECT_GT(diagnosis.at("against_first_champion").at("elo_low"), 0);
    }
  }
}

TEST(Run, TooFewGamesAreInconclusiveAndUnequalBudgetsAreNamed) {
  const TemporaryFolder runs;
  const Json summary = run_preset("quick", runs / "run", {"budget.games=200", "compare.games=2"});
  EXPECT_EQ(summary["verdict"], "inconclusive");
  EXPECT_THAT(summary["caveats"].dump(),
              HasSubstr("genetic had 10.00 times as many games as normal"));
}

TEST(Run, TheOriginalCollapsesOnAnyThreadsAndTheLabSaysSo) {
  const TemporaryFolder runs;
  for (const std::string threads : {"1", "4"}) {
    const Json summary = run_preset(
        "original", runs / threads,
        {"budget.games=6000", "genetic.population=4", "compare.every=never", "threads=" + threads});
    EXPECT_THAT(summary["caveats"].dump(),
                AllOf(HasSubstr("collapsed into one column"), HasSubstr("means little")));
  }
  EXPECT_TRUE(contents(runs / "1/genetic/model.safetensors") ==
              contents(runs / "4/genetic/model.safetensors"));
}

TEST(Run, EndsWhenItsProcessorTimeIsSpent) {
  const TemporaryFolder runs;
  const Json summary =
      run_preset("normal", runs / "run", {"budget.cpu=0.2s", "compare.every=never"});
  const std::vector<Json> steps = metric_rows(runs / "run", "training");
  EXPECT_GE(summary["cpu_seconds"], 0.2);
  EXPECT_TRUE(steps.size() < 2 || steps[steps.size() - 2]["cpu_seconds"] < 0.2);
}

TEST(Run, TheStackedPathLearnsAsWellAsTheTunedOne) {
  const TemporaryFolder runs;
  const auto takes = [&](const std::string& backend) -> double {
    return run_preset("normal", runs / backend,
                      {"backend=" + backend, "budget.games=20000", "network.hidden=[32]",
                       "network.inputs=threats", "series.games=200", "compare.every=never",
                       "compare.games=2"})["diagnosis"]["takes"];
  };
  const double tuned = takes("eigen");
  EXPECT_GT(tuned, 0.7);
  EXPECT_NEAR(takes("stacked"), tuned, 0.08);
}

TEST(Run, EigenTrainsAResidualNetwork) {
  const TemporaryFolder runs;
  const Json summary =
      run_preset("normal", runs / "run",
                 {"network={kind: residual, inputs: threats, blocks: 1, channels: 8}",
                  "budget.games=8000", "compare.every=never"});
  EXPECT_EQ(summary["backend"], "eigen");
  EXPECT_GT(summary["diagnosis"]["beats_random"], 0.85);
}

TEST(Records, OnlyNewChildrenAreHeldAgainstTheirParents) {
  const Json row = record(GenerationReport{.number = 3,
                                           .ranking = {{{.id = 7, .parent = 1, .born = 2}, 9},
                                                       {{.id = 5, .parent = 0, .born = 1}, 6},
                                                       {{.id = 1}, 4},
                                                       {{.id = 8, .parent = 1, .born = 2}, 4},
                                                       {{.id = 9, .parent = 5, .born = 2}, 2}}});
  EXPECT_EQ(row["children"], 3);
  EXPECT_EQ(row["children_ahead"], 1);
  EXPECT_EQ(row["children_level"], 1);
}

TEST(Forecast, WarnsExactlyWhenTheLastRoundWouldNotStart) {
  const auto warns = [](std::uint64_t games) {
    const Config config =
        read_plan(fmt::format("trainer: genetic\nbudget.games: {}", games), "test").base;
    return short_budget_warning({"genetic", config}, {.steps = 1, .games = 2000}).has_value();
  };
  EXPECT_TRUE(warns(76'000));
  EXPECT_FALSE(warns(76'001));
}

TEST(Thinning, KeepsEveryEarlyRowAndAFixedNumberForEachDoubling) {
  int kept = 0;
  for (std::uint64_t n = 1; n < 1U << 20U; ++n) {
    kept += is_kept(n) ? 1 : 0;
  }
  EXPECT_EQ(kept, 255 + (12 * 128));
}

}  // namespace
}  // namespace c4
