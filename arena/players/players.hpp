#pragma once

#include <cstdint>
#include <memory>

#include "arena/players/player.hpp"
#include "base/names.hpp"
#include "engine/evaluator.hpp"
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

inline Column choose_by_policy(const Board& board, const ColumnScores& scores, MoveChoice choice,
                               Rng& rng) {
  const Bitboard legal = board.playable();
  return choice == MoveChoice::highest ? highest_column(scores, legal)
                                       : sampled_column(softmax(scores, legal), legal, rng);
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
/// policy's highest legal output, or if it has no policy looks one move ahead.
std::unique_ptr<Player> make_model_player(const Model& model, int expansions = 0);

}  // namespace c4
