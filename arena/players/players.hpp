#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>

#include "arena/players/player.hpp"
#include "base/names.hpp"
#include "engine/evaluator.hpp"
#include "engine/search/one_ahead.hpp"
#include "engine/softmax.hpp"
#include "nn/model_file.hpp"

namespace c4 {

class RandomPlayer final : public Player {
 public:
  void choose(std::span<const Board> boards, std::span<Rng> rngs,
              std::span<Column> moves) const override;
  [[nodiscard]] MoveScores scores(const Board& board) const override;
  [[nodiscard]] bool looks_ahead() const override { return false; }
};

/// The highest legal output, or a draw from the softmax of the legal outputs.
enum class MoveChoice : std::uint8_t { highest, sampled };
inline constexpr Names<MoveChoice, 2> move_choice_names{{"highest", "sampled"}};

/// In a column that is not full.
inline bool has_nan(const ColumnScores& scores, const Board& board) {
  bool found = false;
  for (Column column = 0; column < column_count; ++column) {
    found |= std::isnan(scores[column]) && board.can_play(column);
  }
  return found;
}

inline Column choose_by_policy(const Board& board, const ColumnScores& scores, MoveChoice choice,
                               Rng& rng) {
  const Bitboard legal = board.playable();
  if (choice == MoveChoice::highest) {
    return highest_column(scores, legal);
  }
  SoftmaxDraws<OneLane> draws;
  draws.set(0, scores, legal, rng);
  draws.draw();
  return draws.move(0, scores, legal);
}

/// Plays from a policy head, unaided. With probability `explore` it moves at random instead.
class PolicyPlayer final : public Player {
 public:
  PolicyPlayer(std::shared_ptr<const Evaluator> network, MoveChoice choice, double explore);

  void choose(std::span<const Board> boards, std::span<Rng> rngs,
              std::span<Column> moves) const override;
  [[nodiscard]] MoveScores scores(const Board& board) const override;
  [[nodiscard]] bool looks_ahead() const override { return false; }

 private:
  std::shared_ptr<const Evaluator> network_;
  MoveChoice choice_;
  double explore_;
};

/// Another player that, with probability `rate`, moves at random instead.
std::unique_ptr<Player> with_blunders(std::unique_ptr<Player> player, double rate);

/// A model as it plays in matches, with no chance. Given no expansions to search with, it plays its
/// policy's highest legal output, or if it has no policy looks one move ahead. A NaN forfeits.
std::unique_ptr<Player> make_model_player(const Model& model, int expansions = 0);

/// The moves of a player that leaves nothing to chance, on this thread.
std::vector<Column> moves_of(const Player& player, std::span<const Board> boards);

/// How often a player that has thoughts plays any sensible move instead of its own.
struct Exploration {
  double share = 0;
  double lead = 1;           ///< while its value is above this,
  double share_in_lead = 0;  ///< it does so at least this often

  bool happens(float value, Rng& rng) const {
    const double chance = value > lead ? std::max(share, share_in_lead) : share;
    return chance > 0 && rng.uniform() < chance;
  }
};

struct ValueChoice {
  Column move = 0;
  float value = 0;  ///< of the best move
  bool is_random = false;
};

/// From the scores of a look one move ahead.
inline ValueChoice choose_by_value(const Board& board, const ColumnScores& scores,
                                   const Exploration& exploration, Rng& rng) {
  const Column best = highest_column(scores, board.playable());
  // Others learn from this value, so a diverged network's NaN must not pass for one.
  const float value = std::isnan(scores[best]) ? 0 : std::clamp(scores[best], -1.0F, 1.0F);
  const Column move =
      exploration.happens(value, rng) ? random_column(sensible_moves(board), rng) : best;
  return {.move = move, .value = value, .is_random = move != best};
}

/// Plays from a value head by looking one move ahead.
class ValuePlayer final : public Thinker {
 public:
  ValuePlayer(std::shared_ptr<const Evaluator> network, Exploration exploration)
      : network_(std::move(network)), exploration_(exploration) {}

  void think(std::span<const Board> boards, std::span<Rng> rngs, std::span<Column> moves,
             std::vector<Thought>& thoughts) const override;
  [[nodiscard]] MoveScores scores(const Board& board) const override;

 private:
  std::shared_ptr<const Evaluator> network_;
  Exploration exploration_;
};

}  // namespace c4
