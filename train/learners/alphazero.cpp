#include <cmath>

#include "engine/search/guided.hpp"
#include "engine/search/one_ahead.hpp"
#include "train/learners/examples.hpp"
#include "train/learners/learner.hpp"

namespace c4 {
namespace {

struct ReplaySettings {
  int positions = 100'000;
  int batch = 1024;
  double reuse = 2;  ///< how often a position is learned from, on average
};

class TreePlayer final : public Thinker {
 public:
  TreePlayer(const Evaluator& network, const LearnerSettings& settings, const TreeSettings& search)
      : network_(network), settings_(settings), search_(search) {}

  void think(std::span<const Board> boards, std::span<Rng> rngs, std::span<Column> moves,
             std::vector<Thought>& thoughts) const override {
    std::vector<TreeResult> results(boards.size());
    search_trees(network_, search_, boards, rngs, results);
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
    search_trees(network_, search_, {&board, 1}, {&rng, 1}, {&result, 1});
    return score_each_move(board, [&](Column column) { return result.policy.at(column); });
  }

 private:
  const Evaluator& network_;
  const LearnerSettings& settings_;
  TreeSettings search_;
};

/// A network with both heads guides a tree search, and learns the search's policy and the game's
/// return from a replay buffer.
class AlphaZeroLearner final : public Learner {
 public:
  AlphaZeroLearner(std::unique_ptr<TrainableNetwork> both_heads, const LearnerSettings& wanted,
                   const ConfigParts& config)
      : Learner(std::move(both_heads), wanted),
        player_(*network(), settings(), config.of<TreeSettings>()),
        replaying_(config.of<ReplaySettings>()),
        replay_(replaying_.positions) {}

  [[nodiscard]] const Player& player() const override { return player_; }

  LossTally learn(std::span<const SeatedGame> games, std::optional<Seat> seat,
                  Workers& workers) override {
    std::vector<Example> fresh;
    for (const SeatedGame& game : games) {
      add_examples(fresh, game, only_seat(seat), settings().lambda, settings().discount);
    }
    for (const Example& example : fresh) {
      replay_.add(example);
    }
    // Equal batches of at most the stated size, so that even one game gives an update.
    const double draws = replaying_.reuse * static_cast<double>(fresh.size());
    const auto updates = static_cast<int>(std::ceil(draws / replaying_.batch));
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
  ReplaySettings replaying_;
  ReplayBuffer replay_;
};

Footprint alphazero_footprint(const ConfigParts& config) {
  constexpr double bytes_for_a_node = 400;
  return {.kept_positions = 1.0 * config.of<ReplaySettings>().positions,
          .batch_positions = 1.0 * config.of<ReplaySettings>().batch,
          .bytes_for_a_game = bytes_for_a_node * config.of<TreeSettings>().simulations,
          .keys = "the keys under learner.replay and learner.search"};
}

}  // namespace

extern LearnerKind alphazero_learner() {
  using namespace codecs;
  const Need puct =
      need<TreeSettings>("learner.search.kind", "`learner.search.kind: puct`",
                         [](const auto& own) { return own.policy == TreePolicy::puct; });
  const std::vector keys{
      option("learner.search.kind", C4_FIELD(TreeSettings, policy), one_of(tree_policy_names),
             "How its tree search picks moves."),
      option("learner.search.simulations", C4_FIELD(TreeSettings, simulations),
             whole<int>(1, 10'000), "Simulations for each training move."),
      option("learner.search.exploration", C4_FIELD(TreeSettings, exploration), number(0, 100),
             "PUCT's weight on the priors.", puct),
      option("learner.search.noise", C4_FIELD(TreeSettings, noise), share(),
             "The share of Dirichlet noise in PUCT's priors at the root.", puct),
      option("learner.replay.positions", C4_FIELD(ReplaySettings, positions),
             whole<int>(1, 30'000'000), "The latest so many are kept to learn from.", for_updates,
             AlsoCalled{{"buffer_size", "replay_buffer"}}),
      option("learner.replay.batch", C4_FIELD(ReplaySettings, batch), whole<int>(1, 1'000'000),
             "The most positions in one update.", for_updates),
      option("learner.replay.reuse", C4_FIELD(ReplaySettings, reuse), number(0.01, 1000),
             "How often a position is learned from, on average.", for_updates),
  };
  return {.name = "alphazero",
          .keys = {.own = keys,
                   .shared = {"learner.moves", "learner.lambda", "learner.discount",
                              "learner.opening.", "learner.handicap."},
                   .defaults = {{"network.kind", "patterns"},
                                {"learner.rate", "0.003"},
                                {"learner.explore", "0"},
                                {"learner.learn_from", "both"},
                                {"learner.decay.to", "0.01"},
                                {"series.games", "128"},
                                {"genetic.population", "4"}},
                   .defaults_from_a_model = {{"learner.rate", "0.0005"}}},
          .heads = {.policy = true, .value = true},
          .make = make_as<AlphaZeroLearner>,
          .footprint = alphazero_footprint};
}

}  // namespace c4
