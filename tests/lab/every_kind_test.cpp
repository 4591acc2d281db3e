// What every registered trainer, learner and network must pass. A new one is tested by being there.

#include "arena/players/players.hpp"
#include "lab/config/idle_keys.hpp"
#include "lab/config/options.hpp"
#include "lab/store/run_folder.hpp"
#include "nn/eigen/backend.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/temporary_folder.hpp"

namespace c4 {

// NOLINTNEXTLINE(misc-use-internal-linkage): GoogleTest finds it by its argument
void PrintTo(const KindEntry& kind, std::ostream* out) { *out << kind.key; }

namespace {

using Keys = std::vector<std::string>;

/// As it plays in training, so that an untrained policy is close to random.
std::unique_ptr<Player> learning_player(const Model& model, const Config& config) {
  if (!model.architecture.policy || config.workload().plays_only_matches) {
    return make_model_player(model);
  }
  return std::make_unique<PolicyPlayer>(make_eigen_evaluator(model.architecture, model.weights),
                                        MoveChoice::sampled, 0);
}

class EveryKind : public testing::TestWithParam<KindEntry> {
 protected:
  /// The kind with its defaults, but small. The last of the keys outranks the others.
  static ConfigSource source_with(const Keys& keys) {
    ConfigSource source{.name = "run",
                        .settings = read_settings(R"({
      trainer: normal, genetic.population: 4, series.games: 40, learner.search.simulations: 8,
      network: {hidden: [16], blocks: 1, channels: 8, patterns: {groups: 9, cells: 4}},
      learner.decay.to: 1, compare: {games: 2, every: never}, device: cpu})",
                                                  "test"),
                        .is_preset = true};
    source.settings.push_back({.key = GetParam().key, .values = {GetParam().name}});
    for (const std::string& key : keys) {
      source.overrides.push_back(read_override(key).front());
    }
    return source;
  }

  static Plan plan_with(const Keys& keys) { return make_plan(source_with(keys), RunKind::train); }

  /// Starts the run, or goes on with it, and returns its champion.
  Model train(const std::string& name, const Keys& keys) {
    const std::filesystem::path folder = runs_ / name;
    const ConfigSource source = source_with(keys);
    const RunResult result =
        is_run(folder) ? resume({folder, source.overrides}, context_)
                       : start({{{}, source.settings, source.overrides, folder}}, context_);
    EXPECT_EQ(result.ending.summary.status, RunStatus::finished);
    return load_model(folder / model_file_name);
  }

  TemporaryFolder runs_;
  Context context_;
};

TEST_P(EveryKind, Learns) {
  const ArmPlan arm = plan_with({}).arms.front();
  Workers workers(1);
  const Model untrained{
      .architecture = arm.config.architecture(),
      .weights = initial_weights(arm.config.architecture(), arm.rng().stream("weights").stream(0))};
  constexpr double clear_lead = 100;
  double lead = 0;
  for (int games = 2000; games < 1'000'000 && lead < clear_lead; games *= 3) {
    const Model trained = train("run", {fmt::format("budget.games={}", games)});
    lead = play_match(*learning_player(trained, arm.config),
                      *learning_player(untrained, arm.config), {.games = 1000}, workers)
               .elo.low;
  }
  EXPECT_GE(lead, clear_lead);
}

TEST_P(EveryKind, ResumesExactly) {
  const Model early = train("parts", {"budget.games=400"});
  const Model whole = train("whole", {"budget.games=1500"});
  EXPECT_FALSE(early.weights == whole.weights);
  EXPECT_TRUE(train("parts", {"budget.games=1500"}) == whole);
}

TEST_P(EveryKind, IsTheSameOnAnyThreadsButNotWithAnySeed) {
  const Model model = train("one", {"budget.games=800", "threads=1"});
  EXPECT_TRUE(train("five", {"budget.games=800", "threads=5"}) == model);
  EXPECT_FALSE(train("other", {"budget.games=800", "seed=2"}).weights == model.weights);
}

// tests/cli/test_export.py runs the ONNX graph of each kind.
TEST_P(EveryKind, ExportsAModelThatNamesItsMethod) {
  const Model model = train("run", {"budget.games=100"});
  const Config config = plan_with({}).base;
  EXPECT_TRUE(decode_model(encode_model(model)) == model);
  EXPECT_TRUE(model.architecture == config.architecture());
  EXPECT_EQ(model.origin.trainer, config.trainer);
  EXPECT_EQ(model.origin.learner, config.learner().kind);
}

TEST_P(EveryKind, RefusesBadKeysByName) {
  const std::string chooser = GetParam().key;
  EXPECT_THAT(refusal([&] { plan_with({chooser + "=none such"}); }), HasSubstr(GetParam().name));
  for (const Option& option : GetParam().keys->own) {
    const bool may_be_empty = option.accepts.ends_with("or `none`") && !option.is_function;
    for (const char* value : {"=[[]", may_be_empty ? "=[1, 2]" : "=", "={inner: 1}"}) {
      EXPECT_THAT(refusal([&] { plan_with({option.key + value}); }), testing::StartsWith("--set"))
          << option.key << value;
    }
    EXPECT_THAT(refusal([&] { plan_with({option.key + "=-1e300"}); }), HasSubstr(option.key));
    EXPECT_THAT(refusal([&] { plan_with({option.key + "x=1"}); }),
                HasSubstr("the nearest key is \"" + option.key));
  }
}

TEST_P(EveryKind, ItsOwnKeysGetAWarningUnderAnyOtherKind) {
  for (const KindEntry& other : all_kinds()) {
    for (const Option& option : other.key == GetParam().key && other.name != GetParam().name
                                    ? other.keys->own
                                    : std::vector<Option>()) {
      const ConfigSource source = source_with({option.key + '=' + option.write(Config())});
      EXPECT_THAT(
          idle_key_warnings(source, make_plan(source, RunKind::train)),
          ElementsAre(HasSubstr(fmt::format("since {} is {}", other.key, GetParam().name))));
    }
  }
}

TEST_P(EveryKind, TakesPartInAStudyAndItsReport) {
  ConfigSource source = source_with({"budget.games=200", "seeds=2"});
  for (const char* arm : {"arms.short.seed=1", "arms.long.budget.times=2"}) {
    source.settings.push_back(read_override(arm).front());
  }
  const Plan study = make_plan(source, RunKind::experiment);
  const Summary summary =
      start({{{}, source.settings, source.overrides, runs_ / "study"}, RunKind::experiment},
            context_)
          .ending.summary;
  EXPECT_EQ(summary.status, RunStatus::finished);
  EXPECT_EQ(summary.comparisons.at(0).seeds, 2U);
  const std::string page = contents(runs_ / "study" / report_file_name);
  for (const MetricPlot& plot : study.base.trainer_kind().plots) {
    EXPECT_THAT(page, HasSubstr(fmt::format("\"{}\":", plot.key)));
    EXPECT_THAT(page, HasSubstr(std::string(plot.title)));
  }
}

INSTANTIATE_TEST_SUITE_P(Registered, EveryKind,
                         testing::ValuesIn(all_kinds().begin(), all_kinds().end()),
                         [](const auto& kind) { return escaped(kind.param.name, {{'-', "_"}}); });

}  // namespace

}  // namespace c4
