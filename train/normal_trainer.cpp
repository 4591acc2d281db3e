#include "train/trainer.hpp"

namespace c4 {
namespace {

/// One member plays itself without end.
class NormalTrainer final : public Trainer {
 public:
  NormalTrainer(Population& population, Rng rng) : population_(population), rng_(rng) {}

  StepReport step() override {
    constexpr std::array self_play{Pairing{.a = 0, .b = 0}};
    const StepReport report = StepReport::of(population_.play(self_play, rng_.stream(steps_++)));
    games_ += report.games;
    if (report.has_bad_loss) {
      throw Diverged();
    }
    return report;
  }

  [[nodiscard]] Champion champion() const override {
    if (!population_.is_sound(0)) {
      throw Diverged();
    }
    return {.weights = population_.save(0).weights, .games = games_};
  }

  [[nodiscard]] SavedState save() const override {
    return {.fields = {{"steps", steps_}, {"games", games_}}};
  }

  void load(SavedState saved) override {
    steps_ = saved.fields.at("steps");
    games_ = saved.fields.at("games");
  }

 private:
  Population& population_;
  Rng rng_;
  std::uint64_t steps_ = 0;
  std::uint64_t games_ = 0;
};

}  // namespace

extern TrainerKind normal_trainer() {
  return {
      .name = "normal",
      .method = "self-play",
      .manner = "by self-play",
      .champion = "It is one network that learned by playing against itself.",
      .make = [](Population& population, const ConfigParts&, Rng rng) -> std::unique_ptr<Trainer> {
        return std::make_unique<NormalTrainer>(population, rng);
      }};
}

}  // namespace c4
