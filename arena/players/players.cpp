#include "arena/players/players.hpp"

#include <utility>
#include <vector>

#include "arena/players/effort.hpp"
#include "arena/players/player_spec.hpp"
#include "engine/search/guided.hpp"

namespace c4 {
namespace {

class SearchingModel final : public Player {
 public:
  SearchingModel(std::shared_ptr<const Evaluator> network, const GraphSettings& settings)
      : network_(std::move(network)), settings_(settings) {}

  void choose(std::span<const Board> boards, std::span<Rng> /*rngs*/,
              std::span<Column> moves) const override {
    for (std::size_t i = 0; i < boards.size(); ++i) {
      moves[i] = highest_column(search(boards[i]), boards[i].playable());
    }
  }

  [[nodiscard]] MoveScores scores(const Board& board) const override {
    const ColumnScores all = search(board);
    return score_each_move(board, [&](Column column) { return all.at(column); });
  }
  [[nodiscard]] bool is_slow() const override { return true; }

 private:
  [[nodiscard]] ColumnScores search(const Board& board) const {
    const GraphResult result = search_graph(*network_, settings_, board);
    effort_on_this_thread().expansions += result.expansions;
    return result.scores;
  }

  std::shared_ptr<const Evaluator> network_;
  GraphSettings settings_;
};

/// Notes each NaN that could decide a move, and gives 0 in its place.
class CheckedNetwork final : public Evaluator {
 public:
  explicit CheckedNetwork(const Model& model)
      : network_(make_evaluator(model)), heads_(model.architecture.heads()) {}

  void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const override {
    network_->evaluate(boards, results);
    for (std::size_t i = 0; i < boards.size(); ++i) {
      if ((heads_.value && std::isnan(results[i].value)) ||
          (heads_.policy && has_nan(results[i].scores, boards[i]))) {
        results[i] = {};
        has_failed = true;
      }
    }
  }

  static inline thread_local bool has_failed = false;

 private:
  std::unique_ptr<Evaluator> network_;
  Heads heads_;
};

/// Forfeits wherever its CheckedNetwork fails.
class CheckedModel final : public Player {
 public:
  explicit CheckedModel(std::unique_ptr<Player> player) : player_(std::move(player)) {}

  void choose(std::span<const Board> boards, std::span<Rng> rngs,
              std::span<Column> moves) const override {
    CheckedNetwork::has_failed = false;
    player_->choose(boards, rngs, moves);
    if (!CheckedNetwork::has_failed) {
      log_.add_move();
    } else if (boards.size() == 1) {
      log_.add(not_a_number(), boards[0]);
      moves[0] = forfeit;
    } else {
      for (std::size_t i = 0; i < boards.size(); ++i) {
        choose(boards.subspan(i, 1), rngs.subspan(i, 1), moves.subspan(i, 1));
      }
    }
  }

  [[nodiscard]] MoveScores scores(const Board& board) const override {
    return player_->scores(board);
  }
  [[nodiscard]] bool looks_ahead() const override { return player_->looks_ahead(); }
  [[nodiscard]] bool is_slow() const override { return player_->is_slow(); }
  [[nodiscard]] Faults faults() const override { return log_.faults(); }

 private:
  std::unique_ptr<Player> player_;
  mutable FaultLog log_;
};

class Blunderer final : public Player {
 public:
  Blunderer(std::unique_ptr<Player> player, double rate)
      : player_(std::move(player)), rate_(rate) {}

  void choose(std::span<const Board> boards, std::span<Rng> rngs,
              std::span<Column> moves) const override {
    player_->choose(boards, rngs, moves);
    for (std::size_t i = 0; i < boards.size(); ++i) {
      if (rngs[i].uniform() < rate_ && moves[i] != forfeit) {
        moves[i] = random_move(boards[i], rngs[i]);
      }
    }
  }
  [[nodiscard]] MoveScores scores(const Board& board) const override {
    return player_->scores(board);
  }
  [[nodiscard]] bool looks_ahead() const override { return player_->looks_ahead(); }
  [[nodiscard]] bool is_slow() const override { return player_->is_slow(); }
  [[nodiscard]] Faults faults() const override { return player_->faults(); }
  [[nodiscard]] std::string digest() const override { return player_->digest(); }
  [[nodiscard]] std::unique_ptr<Player> copy_for(const Game& game) const override {
    std::unique_ptr<Player> copy = player_->copy_for(game);
    return copy ? with_blunders(std::move(copy), rate_) : nullptr;
  }

 private:
  std::unique_ptr<Player> player_;
  double rate_;
};

}  // namespace

void RandomPlayer::choose(std::span<const Board> boards, std::span<Rng> rngs,
                          std::span<Column> moves) const {
  for (std::size_t i = 0; i < boards.size(); ++i) {
    moves[i] = random_move(boards[i], rngs[i]);
  }
}

MoveScores RandomPlayer::scores(const Board& board) const {
  return score_each_move(board, [](Column /*column*/) { return 0; });
}

PolicyPlayer::PolicyPlayer(std::shared_ptr<const Evaluator> network, MoveChoice choice,
                           double explore)
    : network_(std::move(network)), choice_(choice), explore_(explore) {}

void PolicyPlayer::choose(std::span<const Board> boards, std::span<Rng> rngs,
                          std::span<Column> moves) const {
  // Positions that get a random move are kept from the network.
  thread_local struct {
    std::vector<std::size_t> asked;
    std::vector<Board> batch;
    std::vector<Evaluation> answers;
  } storage;
  auto& [asked, batch, answers] = storage;
  if (asked.size() < boards.size()) {
    asked.resize(boards.size());
    batch.resize(boards.size());
    answers.resize(boards.size());
  }
  std::size_t count = 0;
  for (std::size_t i = 0; i < boards.size(); ++i) {
    if (explore_ > 0 && rngs[i].uniform() < explore_) {
      moves[i] = random_move(boards[i], rngs[i]);
    } else {
      asked[count] = i;
      batch[count++] = boards[i];
    }
  }
  network_->evaluate(std::span(batch).first(count), std::span(answers).first(count));
  if (choice_ == MoveChoice::highest) {
    for (std::size_t row = 0; row < count; ++row) {
      moves[asked[row]] = highest_column(answers[row].scores, batch[row].playable());
    }
    return;
  }
  SoftmaxDraws<EightLanes> draws;
  constexpr int at_once = decltype(draws)::games;
  for (std::size_t first = 0; first < count; first += at_once) {
    const int games = static_cast<int>(std::min<std::size_t>(at_once, count - first));
    for (int i = 0; i < games; ++i) {
      draws.set(i, answers[first + i].scores, batch[first + i].playable(), rngs[asked[first + i]]);
    }
    draws.draw();
    for (int i = 0; i < games; ++i) {
      moves[asked[first + i]] =
          draws.move(i, answers[first + i].scores, batch[first + i].playable());
    }
  }
}

MoveScores PolicyPlayer::scores(const Board& board) const {
  Evaluation evaluation;
  network_->evaluate({&board, 1}, {&evaluation, 1});
  return score_each_move(board, [&](Column column) { return evaluation.scores.at(column); });
}

std::unique_ptr<Player> with_blunders(std::unique_ptr<Player> player, double rate) {
  return rate > 0 ? std::make_unique<Blunderer>(std::move(player), rate) : std::move(player);
}

std::unique_ptr<Player> make_model_player(const Model& model, int expansions) {
  const bool has_policy = model.architecture.heads().policy;
  auto network = counted_evaluator(std::make_shared<CheckedNetwork>(model));
  std::unique_ptr<Player> player;
  if (expansions > 0) {
    player = std::make_unique<SearchingModel>(
        std::move(network), GraphSettings{.expansions = expansions, .has_policy = has_policy});
  } else if (has_policy) {
    player = std::make_unique<PolicyPlayer>(std::move(network), MoveChoice::highest, 0);
  } else {
    player = std::make_unique<ValuePlayer>(std::move(network), Exploration{});
  }
  return std::make_unique<CheckedModel>(std::move(player));
}

std::vector<Column> moves_of(const Player& player, std::span<const Board> boards) {
  std::vector<Rng> rngs(boards.size());
  std::vector<Column> moves(boards.size());
  player.choose(boards, rngs, moves);
  return moves;
}

extern PlayerKind random_player() {
  return {.name = "random", .make = [](const PlayerSpec&) -> std::unique_ptr<Player> {
            return std::make_unique<RandomPlayer>();
          }};
}

extern PlayerKind model_player() {
  // A policy's outputs prove nothing, and `loses_now` is also for passing over a win.
  const auto is_proof = [](const PlayerSpec& spec, double score) {
    const bool looks_ahead = spec.level > 0 || !spec.model->architecture.heads().policy;
    return looks_ahead &&
           (score >= surely_wins || (score > loses_now && score < (surely_loses - 1) / 2));
  };
  return {.name = "model",
          .naming = PlayerNaming::by_its_model,
          .level = PlayerLevel{.name = "search", .most = max_expansions},
          .make = [](const PlayerSpec& spec) { return make_model_player(*spec.model, spec.level); },
          .is_proof = is_proof};
}

void ValuePlayer::think(std::span<const Board> boards, std::span<Rng> rngs, std::span<Column> moves,
                        std::vector<Thought>& thoughts) const {
  thread_local std::vector<ColumnScores> all_scores;
  all_scores.resize(boards.size());
  score_one_ahead(*network_, boards, all_scores);
  for (std::size_t i = 0; i < boards.size(); ++i) {
    const ValueChoice choice = choose_by_value(boards[i], all_scores[i], exploration_, rngs[i]);
    moves[i] = choice.move;
    thoughts.push_back({.value = choice.value, .is_random = choice.is_random});
  }
}

MoveScores ValuePlayer::scores(const Board& board) const {
  ColumnScores all{};
  score_one_ahead(*network_, {&board, 1}, {&all, 1});
  return score_each_move(board, [&](Column column) { return all.at(column); });
}

}  // namespace c4
