#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "arena/players/faults.hpp"
#include "engine/column_scores.hpp"
#include "engine/game.hpp"
#include "engine/move_scores.hpp"

namespace c4 {

/// What a player made of a position, for a learner to learn from.
struct Thought {
  ColumnScores policy{};   ///< a share for each move, if it searched
  float value = 0;         ///< if it plays on as it thinks best
  bool is_random = false;  ///< whether it then played another move, to explore
};

/// Chooses moves, a batch at a time. Several threads may call it at once.
class Player {
 public:
  virtual ~Player() = default;

  /// Sets a legal move or `forfeit` for each board, none of which is over. All chance in the move
  /// for `boards[i]` comes from `rngs[i]`.
  virtual void choose(std::span<const Board> boards, std::span<Rng> rngs,
                      std::span<Column> moves) const = 0;

  /// For where no game is at stake, so a forfeit throws.
  [[nodiscard]] Column move(const Board& board, Rng& rng) const {
    Column column = 0;
    choose({&board, 1}, {&rng, 1}, {&column, 1});
    if (column == forfeit) {
      faults().raise("the player forfeits, because ");
    }
    return column;
  }

  /// Like choose(). A player that has thoughts also appends one for each board.
  virtual void think(std::span<const Board> boards, std::span<Rng> rngs, std::span<Column> moves,
                     std::vector<Thought>& /*thoughts*/) const {
    choose(boards, rngs, moves);
  }

  /// What it thinks of each move, before any chance.
  [[nodiscard]] virtual MoveScores scores(const Board& board) const = 0;

  /// Whether it tries moves out, so that the rules show it wins and threats.
  [[nodiscard]] virtual bool looks_ahead() const { return true; }

  /// Whether it thinks long over each board, so that a batch gains nothing and only delays results.
  [[nodiscard]] virtual bool is_slow() const { return false; }

  /// Whether it is somebody else's code. That is handed a seed, whether it uses it or not.
  [[nodiscard]] virtual bool is_outside() const { return false; }

  [[nodiscard]] virtual Faults faults() const { return {}; }

  /// Of somebody else's code: a text that changes when that code does.
  [[nodiscard]] virtual std::string digest() const { return ""; }

  /// If it may remember a game's earlier moves: a fresh copy, to play one side of this game on one
  /// thread. Otherwise null.
  [[nodiscard]] virtual std::unique_ptr<Player> copy_for(const Game& /*game*/) const {
    return nullptr;
  }
};

/// A player as it takes one side of one game.
class PlayerInGame {
 public:
  PlayerInGame(const Player& player, const Game& game)
      : copy_(player.copy_for(game)), player_(copy_ ? copy_.get() : &player) {}

  const Player& operator*() const { return *player_; }
  const Player* operator->() const { return player_; }

 private:
  std::unique_ptr<Player> copy_;
  const Player* player_;
};

/// A player that has thoughts.
class Thinker : public Player {
 public:
  void choose(std::span<const Board> boards, std::span<Rng> rngs,
              std::span<Column> moves) const final {
    std::vector<Thought> unwanted;
    think(boards, rngs, moves, unwanted);
  }

  void think(std::span<const Board> boards, std::span<Rng> rngs, std::span<Column> moves,
             std::vector<Thought>& thoughts) const override = 0;
};

}  // namespace c4
