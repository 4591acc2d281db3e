#include "train/learners/alphazero.hpp"

#include <cmath>

#include "engine/search/one_ahead.hpp"
#include "train/learners/replay_buffer.hpp"

namespace c4 {
namespace {

class TreePlayer final : public Thinker {
 public:
  TreePlayer(const Evaluator& network, const LearnerSettings& settings)
      : network_(network), settings_(settings) {}

  void think(std::span<const Board> boards, std::span<Rng> rngs, std::span<Column> moves,
             std::vector<Thought>& thoughts) const override {
    std::vector<TreeResult> results(boards.size());
    search_trees(network_, settings_.search, boards, rngs, results);
    for (std::size_t i = 0; i < boards.size(); ++i) {
      const auto& [drawn, policy, value] = results[i];
      const Bitboard sensible = sensible_moves(boards[i]);
      const Column meant =
          settings_.moves == MoveChoice::sampled ? drawn : highest_column(policy, sensible);
      moves[i] = settings_.exploration().happens(value, rngs[i]) ? random_column(sensible, rngs[i])
                                                                 : meant;
      thoughts.push_back({.policy = policy, .value = value, .is_random = moves[i] != meant});
    }
  }

  [[nodiscard]] MoveScores scores(const Board& board) const override {
    Rng rng;
    TreeResult result;
    search_trees(network_, settings_.search, {&board, 1}, {&rng, 1}, {&result, 1});
    return score_each_move(board, [&](Column column) { return result.policy.at(column); });
  }

 private:
  const Evaluator& network_;
  const LearnerSettings& settings_;
};

class AlphaZeroLearner final : public Learner {
 public:
  AlphaZeroLearner(std::unique_ptr<TrainableNetwork> both_heads, const LearnerSettings& wanted)
      : Learner(std::move(both_heads), wanted),
        player_(*network(), settings()),
        replay_(wanted.replay.positions) {}

  [[nodiscard]] const Player& player() const override { return player_; }

  LossTally learn(std::span<const SeatedGame> games, std::optional<Seat> seat,
                  Workers& workers) override {
    std::vector<Example> fresh;
    for (const SeatedGame& game : games) {
      add_examples(fresh, game, only_seat(seat), settings().lambda);
    }
    for (const Example& example : fresh) {
      replay_.add(example);
    }
    // Equal batches of at most the stated size, so that even one game gives an update.
    const double draws = settings().replay.reuse * static_cast<double>(fresh.size());
    const auto updates = static_cast<int>(std::ceil(draws / settings().replay.batch));
    Rng rng = games.front().rng.stream("replay");
    LossTally loss;
    for (int update = 0; update < updates; ++update) {
      loss +=
          teach(replay_.draw(static_cast<std::size_t>(std::ceil(draws / updates)), rng), workers);
    }
    return loss;
  }

  [[nodiscard]] NetworkState save() const override {
    NetworkState state = Learner::save();
    state.memory = replay_.save();
    return state;
  }

  void load(const NetworkState& state) override {
    Learner::load(state);
    replay_.load(state.memory);
  }

 private:
  TreePlayer player_;
  ReplayBuffer replay_;
};

}  // namespace

std::unique_ptr<Learner> make_alphazero_learner(std::unique_ptr<TrainableNetwork> network,
                                                const LearnerSettings& settings) {
  return std::make_unique<AlphaZeroLearner>(std::move(network), settings);
}

}  // namespace c4
