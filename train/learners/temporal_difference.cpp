#include "arena/players/players.hpp"
#include "train/learners/examples.hpp"
#include "train/learners/learner.hpp"
#include "train/learners/teaching.hpp"

namespace c4 {
namespace {

/// TD(lambda). A value network plays by looking one move ahead, and learns each position's return.
class TdLearner final : public Learner {
 public:
  TdLearner(std::unique_ptr<TrainableNetwork> values, const LearnerSettings& wanted)
      : Learner(std::move(values), wanted),
        player_(network(), wanted.exploration()),
        main_line_player_(network(), {.share = wanted.main_line_explore}) {}

  [[nodiscard]] const Player& player() const override { return player_; }
  [[nodiscard]] const Player* main_line_player() const override {
    return settings().main_line_explore > 0 ? &main_line_player_ : nullptr;
  }

  LossTally learn(std::span<const SeatedGame> games, std::optional<Seat> seat,
                  Workers& workers) override {
    lesson_.boards.clear();
    lesson_.values.clear();
    for (const SeatedGame& game : games) {
      examples_.clear();
      add_examples(examples_, game, only_seat(seat), settings().lambda, settings().discount);
      Rng rng = mirror_luck(game.rng);
      for (const auto& [board, policy, value] : examples_) {
        if (needs_a_value(board.ply(), game.game.board())) {
          lesson_.boards.push_back(rng.below(2) == 0 ? board : board.mirror_image());
          lesson_.values.push_back(value);
        }
      }
    }
    return teach(lesson_, workers);
  }

 private:
  ValuePlayer player_;
  ValuePlayer main_line_player_;
  std::vector<Example> examples_;
  Lesson lesson_;
};

}  // namespace

extern LearnerKind td_learner() {
  const Need main_lines =
      need<LearnerSettings>("learner.opening.share", "an opening share below 1",
                            [](const auto& own) { return own.opening.share < 1; });
  const std::vector keys{
      option("learner.main_line.explore", C4_FIELD(LearnerSettings, main_line_explore),
             codecs::share(),
             "If above 0, games from the empty board have no handicap, and this share of random "
             "moves.",
             main_lines),
  };
  return {.name = "td",
          .keys = {.own = keys,
                   .shared = {"learner.lambda", "learner.discount", "learner.opening.",
                              "learner.handicap."},
                   .defaults = {{"network.kind", "patterns"},
                                {"learner.rate", "0.003"},
                                {"learner.explore", "0.2"},
                                {"learner.handicap.explore", "0.9"},
                                {"learner.learn_from", "both"},
                                {"learner.decay.to", "0.01"},
                                {"series.games", "256"},
                                {"genetic.population", "8"}},
                   .defaults_from_a_model = {{"learner.rate", "0.0005"}}},
          .heads = {.policy = false, .value = true},
          .has_kernels = true,
          .make = make_as<TdLearner>};
}

}  // namespace c4
