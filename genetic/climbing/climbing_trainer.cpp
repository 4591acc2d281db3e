// Hill climbing, and the worked example of docs/extending.md.

#include "train/trainer.hpp"

namespace c4 {
namespace {

struct ClimbingSettings {
  int copies = 8;
  double step = 0.1;
};

/// Member 0 is the champion. In each step it and some noisy copies of it play an untrained network,
/// and whoever scores most is the next champion. Nobody learns from the games.
class ClimbingTrainer final : public Trainer {
 public:
  ClimbingTrainer(Population& population, const ClimbingSettings& settings, Rng rng)
      : population_(population),
        settings_(settings),
        rng_(rng),
        weights_(weight_count(population.weights(0))) {}

  StepReport step() override {
    const Rng rng = rng_.stream(steps_++);
    std::vector<int> members{0};
    std::vector<Birth> births;
    for (int copy = 1; copy <= settings_.copies; ++copy) {
      members.push_back(copy);
      births.push_back({.place = copy, .parent = 0, .mutation = noise(rng.stream(copy))});
    }
    population_.breed(births);

    const int untrained = settings_.copies + 1;
    const auto results = population_.score(members, std::array{untrained}, rng.stream("games"));
    const auto best = std::ranges::max_element(
        results, {}, [](const SeriesResult& result) { return result.tally.score(); });
    population_.load(0, population_.save(members[best - results.begin()]));
    best_score_ = best->tally.score();

    const StepReport report = StepReport::of(results);
    games_ += report.games;
    return report;
  }

  [[nodiscard]] Champion champion() const override {
    if (!population_.is_sound(0)) {
      throw Diverged("its", ", or climbing.step");
    }
    return {.weights = population_.weights(0), .games = games_};
  }

  [[nodiscard]] Json metrics() const override { return {{"best_score", best_score_}}; }

  [[nodiscard]] SavedState save() const override {
    return {.fields = {{"steps", steps_}, {"games", games_}}};
  }

  void load(SavedState saved) override {
    steps_ = saved.fields.at("steps");
    games_ = saved.fields.at("games");
  }

 private:
  [[nodiscard]] std::vector<WeightChange> noise(Rng rng) const {
    std::vector<WeightChange> changes(weights_);
    for (int index = 0; WeightChange& change : changes) {
      change = {.index = index++,
                .shift = static_cast<float>(rng.uniform(-settings_.step, settings_.step))};
    }
    return changes;
  }

  Population& population_;
  ClimbingSettings settings_;
  Rng rng_;
  std::size_t weights_;
  std::uint64_t steps_ = 0;
  std::uint64_t games_ = 0;
  double best_score_ = 0;
};

Workload climbing_workload(const ConfigParts& config) {
  const int members = 1 + config.of<ClimbingSettings>().copies;
  return {
      .members = members, .spare_networks = 1, .series = members, .learning_is_off_by = "trainer"};
}

}  // namespace

extern TrainerKind climbing_trainer() {
  const std::vector keys{
      option("climbing.copies", C4_FIELD(ClimbingSettings, copies), codecs::whole<int>(1, 1000),
             "The noisy copies of the champion that each step tries.", fixed),
      option("climbing.step", C4_FIELD(ClimbingSettings, step), codecs::number(0, 1000),
             "The most that a copy's weight differs from the champion's."),
  };
  return {
      .name = "climbing",
      .keys = {.own = keys,
               .defaults = {{"network.inputs", "threats"}, {"network.hidden", "8"}},
               .defaults_from_a_model = {{"climbing.step", "0.001"}}},
      .method = "hill climbing",
      .manner = "by hill climbing",
      .champion =
          "It is the last of a line of networks, each the best of some noisy copies of the one "
          "before.",
      .size_key = "climbing.copies",
      .plots = {{.key = "best_score",
                 .title = "The best copy's score",
                 .note = "Its share of the points against an untrained network. Being the best of "
                         "several, it is partly luck."}},
      .workload = climbing_workload,
      .make = [](Population& population, const ConfigParts& config,
                 Rng rng) -> std::unique_ptr<Trainer> {
        return std::make_unique<ClimbingTrainer>(population, config.of<ClimbingSettings>(), rng);
      }};
}

}  // namespace c4
