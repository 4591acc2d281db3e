#include "train/learners/temporal_difference.hpp"

#include "arena/players/value_player.hpp"
#include "train/learners/examples.hpp"
#include "train/learners/teaching.hpp"

namespace c4 {
namespace {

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
      add_examples(examples_, game, only_seat(seat), settings().lambda);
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

std::unique_ptr<Learner> make_td_learner(std::unique_ptr<TrainableNetwork> network,
                                         const LearnerSettings& settings) {
  return std::make_unique<TdLearner>(std::move(network), settings);
}

}  // namespace c4
