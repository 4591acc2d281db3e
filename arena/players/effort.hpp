#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

#include "arena/players/player.hpp"
#include "engine/evaluator.hpp"

namespace c4 {

/// What some moves cost.
struct Effort {
  std::uint64_t moves = 0;
  std::uint64_t expansions = 0;   ///< by a model's search
  std::uint64_t evaluations = 0;  ///< by its network
  double seconds = 0;             ///< of one processor
};

/// Where models count their work on this thread.
Effort& effort_on_this_thread();

/// The same network, with its evaluations counted.
std::shared_ptr<const Evaluator> counted_evaluator(std::shared_ptr<const Evaluator> network);

/// Another player, with a tally of what its moves cost.
class MeteredPlayer final : public Player {
 public:
  explicit MeteredPlayer(const Player& player) : player_(player) {}

  void choose(std::span<const Board> boards, std::span<Rng> rngs,
              std::span<Column> moves) const override;
  [[nodiscard]] MoveScores scores(const Board& board) const override {
    return player_.scores(board);
  }
  [[nodiscard]] bool looks_ahead() const override { return player_.looks_ahead(); }
  [[nodiscard]] bool is_slow() const override { return player_.is_slow(); }
  [[nodiscard]] Faults faults() const override { return player_.faults(); }
  [[nodiscard]] std::unique_ptr<Player> copy_for(const Game& game) const override {
    return player_.copy_for(game);  // only a model's effort is shown, and it has no copies
  }

  [[nodiscard]] Effort effort() const {
    const std::scoped_lock lock(mutex_);
    return effort_;
  }

 private:
  const Player& player_;
  mutable std::mutex mutex_;
  mutable Effort effort_;
};

}  // namespace c4
