#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <stdexcept>
#include <vector>

#include "arena/players/player.hpp"
#include "arena/players/player_spec.hpp"

/// Players that are somebody else's code, and so may do anything.
namespace c4 {

Misplay hang(double seconds);

/// The scores of a player that only names its move: 1 for that, and 0 for the others.
MoveScores only(Column chosen, const Board& board);

/// Always the same: every position of some random games.
std::vector<Board> sample_boards();

/// Turns each misplay into a forfeit, and counts them.
class OutsidePlayer : public Player {
 public:
  explicit OutsidePlayer(const PlayerSpec& spec);

  [[nodiscard]] MoveScores scores(const Board& board) const final;
  [[nodiscard]] bool looks_ahead() const final { return false; }
  [[nodiscard]] bool is_outside() const final { return true; }
  [[nodiscard]] Faults faults() const final { return log_.faults(); }

 protected:
  /// The column that `ask` returns, or a forfeit if that is not legal or it throws Misplay.
  Column checked_move(const Board& board, const std::function<std::int64_t()>& ask) const;

  /// In seconds, for each answer.
  [[nodiscard]] double timeout() const { return timeout_; }
  /// Whether it has hung so often in a row that it forfeits for a while without being asked.
  [[nodiscard]] bool is_given_up() const;

 private:
  double timeout_;
  mutable std::mutex mutex_;
  mutable FaultLog log_;
  mutable int hangs_in_a_row_ = 0;
  mutable double given_up_until_ = 0;
};

/// A kind that is named by its file or command, which is the spec's `source`.
PlayerKind outside_kind(std::string_view name, std::unique_ptr<Player> (*make)(const PlayerSpec&),
                        const char* timeout = "10s");

/// A player that is code in our own process.
struct MoveFunction {
  /// A column for each board. It throws Misplay, or anything else for a crash.
  std::function<std::vector<std::int64_t>(std::span<const Board>)> moves;
  /// Tells the call that is running, if it can be told, that nobody waits for it any more.
  std::function<void()> abandon = [] {};
  /// Waits until no other function runs, and seeds the generators that all of them share. Both
  /// last until what it returns is dropped.
  std::function<std::shared_ptr<void>(std::uint64_t seed)> take_turn = [](std::uint64_t) {
    return nullptr;
  };
  bool is_network = false;
  std::string code;  ///< a checksum of that
};

/// Whether it plays a network's outputs, be that a model, TorchScript or a module from Python.
bool is_network(const PlayerSpec& spec);

}  // namespace c4
