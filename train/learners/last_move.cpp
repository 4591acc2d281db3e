#include <utility>

#include "base/user_code.hpp"
#include "train/learners/learner.hpp"
#include "train/learners/reward.hpp"
#include "train/learners/teaching.hpp"

namespace c4 {
namespace {

class LastMoveLearner final : public Learner {
 public:
  LastMoveLearner(std::unique_ptr<TrainableNetwork> policy, const LearnerSettings& wanted,
                  const ConfigParts& config)
      : Learner(std::move(policy), wanted),
        player_(network(), wanted.moves, wanted.explore),
        reward_(config.of<UserCode>().find<Reward>(config.of<RewardSettings>().function)) {}

  [[nodiscard]] const Player& player() const override { return player_; }
  [[nodiscard]] Game opening(Rng /*rng*/) const override { return {}; }

  LossTally learn(std::span<const SeatedGame> games, std::optional<Seat> seat,
                  Workers& workers) override {
    if (reward_) {
      return teach(rewarded_lesson(games, only_seat(seat)), workers);
    }
    const std::size_t per_task =
        std::max<std::size_t>(32, ((games.size() - 1) / workers.threads()) + 1);
    std::vector<Lesson> parts((games.size() + per_task - 1) / per_task);
    workers.for_each_batch(games.size(), per_task, [&](std::size_t start, std::size_t length) {
      parts[start / per_task] = lesson_of(games.subspan(start, length), only_seat(seat));
    });
    Lesson& lesson = parts.front();
    for (const Lesson& part : std::span(parts).subspan(1)) {
      append(lesson.boards, part.boards);
      append(lesson.targets, part.targets);
    }
    return teach(lesson, workers);
  }

 private:
  [[nodiscard]] Lesson lesson_of(std::span<const SeatedGame> games,
                                 std::optional<Seat> only) const {
    Lesson lesson{.loss = settings().loss};
    const std::size_t most_labels = games.size() * (settings().extra_good_moves + 2);
    lesson.boards.reserve(most_labels);
    lesson.targets.reserve(most_labels);
    for (const SeatedGame& seated : games) {
      const auto moves = seated.game.moves();
      const auto before = seated.game.boards_before();
      for_each_label(seated.game.board(), settings().extra_good_moves, seated.rng,
                     [&](Label label) {
                       if (!only || seated.won_by(*only) == label.good) {
                         lesson.boards.push_back(before[label.ply]);
                         lesson.targets.push_back({.move = moves[label.ply], .good = label.good});
                       }
                     });
    }
    return lesson;
  }

  [[nodiscard]] Lesson rewarded_lesson(std::span<const SeatedGame> games,
                                       std::optional<Seat> only) const {
    const std::vector<MoveRewards> rewards = (*reward_)(games, games.front().rng.stream("reward"));
    Lesson lesson{.loss = settings().loss};
    for (std::size_t i = 0; i < games.size(); ++i) {
      Board board;
      for (const Column move : games[i].game.moves()) {
        const float reward = rewards[i][board.ply()];
        const Seat mover = board.first_to_move() ? games[i].first : other(games[i].first);
        if (reward != 0 && only.value_or(mover) == mover) {
          lesson.boards.push_back(board);
          lesson.targets.push_back({.move = move, .good = reward > 0});
          lesson.strengths.push_back(std::abs(reward));
        }
        board = board.after(move);
      }
    }
    return lesson;
  }

  PolicyPlayer player_;
  std::shared_ptr<const Reward> reward_;
};

}  // namespace

extern LearnerKind last_move_learner() {
  using namespace codecs;
  const std::vector keys{
      option("learner.good_moves", C4_FIELD(LearnerSettings, extra_good_moves), whole<int>(0, 20),
             "How many of the winner's moves are good, besides its last.", for_updates,
             need<RewardSettings>("learner.reward", "no reward of your own",
                                  [](const auto& own) { return !own.function; })),
      option("learner.reward", C4_FIELD(RewardSettings, function), from_python(),
             "Says which moves are good and bad, [in place of the last-move "
             "rule](python.md#a-reward).",
             fixed, a_function, for_updates),
      option("learner.loss", C4_FIELD(LearnerSettings, loss), one_of(loss_names),
             "What a bad move of probability p costs: -log(1 - p), or log(p).", for_updates),
  };
  return {.name = "last-move",
          .keys = {.own = keys,
                   .shared = {"learner.moves"},
                   .defaults_from_a_model = {{"learner.rate", "0.001"},
                                             {"learner.explore", "0.05"},
                                             {"learner.decay.to", "0.02"}}},
          .heads = {.policy = true},
          .has_kernels = true,
          .make = make_as<LastMoveLearner>};
}

}  // namespace c4
