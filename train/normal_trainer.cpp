#include "train/trainer.hpp"

namespace c4 {
namespace {

struct NormalSettings {
  int average = 1;  ///< series
};

/// One member plays itself without end.
class NormalTrainer final : public Trainer {
 public:
  NormalTrainer(Population& population, NormalSettings settings, Rng rng)
      : population_(population), settings_(settings), rng_(rng) {}

  StepReport step() override {
    constexpr std::array self_play{Pairing{.a = 0, .b = 0}};
    const StepReport report = StepReport::of(population_.play(self_play, rng_.stream(steps_++)));
    games_ += report.games;
    if (report.has_bad_loss) {
      throw Diverged();
    }
    if (settings_.average > 1) {
      add_to_average();
    }
    return report;
  }

  [[nodiscard]] Champion champion() const override {
    if (!population_.is_sound(0)) {
      throw Diverged();
    }
    return {.weights = average_.empty() ? population_.weights(0) : average_, .games = games_};
  }

  [[nodiscard]] SavedState save() const override {
    SavedState saved{.fields = {{"steps", steps_}, {"games", games_}}};
    saved.put("average", average_);
    return saved;
  }

  void load(SavedState saved) override {
    steps_ = saved.fields.at("steps");
    games_ = saved.fields.at("games");
    average_ = saved.take_tensors("average");
    require_fit(average_.empty() || same_shapes(average_, population_.weights(0)), "its average");
  }

 private:
  /// Copying the weights takes time, so a long average samples them.
  void add_to_average() {
    constexpr int samples_in_its_span = 16;
    const int gap = std::max(1, settings_.average / samples_in_its_span);
    if (steps_ % gap != 0) {
      return;
    }
    const Tensors weights = population_.weights(0);
    if (average_.empty()) {
      average_ = weights;
    }
    const std::uint64_t span = std::min<std::uint64_t>(settings_.average, steps_);
    blend(average_, weights, static_cast<float>(gap) / static_cast<float>(span));
  }

  Population& population_;
  NormalSettings settings_;
  Rng rng_;
  std::uint64_t steps_ = 0;
  std::uint64_t games_ = 0;
  Tensors average_;
};

}  // namespace

extern TrainerKind normal_trainer() {
  return {.name = "normal",
          .keys = {.own = {option(
                       "normal.average", C4_FIELD(NormalSettings, average),
                       codecs::whole<int>(1, 1'000'000),
                       "The champion is a running mean of the weights, over about so many series.",
                       fixed)}},
          .method = "self-play",
          .manner = "by self-play",
          .champion = "It is one network that learned by playing against itself.",
          .make = [](Population& population, const ConfigParts& config,
                     Rng rng) -> std::unique_ptr<Trainer> {
            return std::make_unique<NormalTrainer>(population, config.of<NormalSettings>(), rng);
          }};
}

}  // namespace c4
