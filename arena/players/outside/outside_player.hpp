#pragma once

#include <functional>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "arena/players/player.hpp"
#include "arena/players/player_spec.hpp"

/// Players that are somebody else's code, and so may do anything.
namespace c4 {

/// Why there is no move.
struct Misplay : std::runtime_error {
  Misplay(std::uint64_t Faults::* fault, const std::string& deed)
      : std::runtime_error(deed), count(fault) {}

  std::uint64_t Faults::* count;
};

Misplay hang(double seconds);

/// Turns each misplay into a forfeit, and counts them.
class OutsidePlayer : public Player {
 public:
  explicit OutsidePlayer(const PlayerSpec& spec);

  /// 1 for its move, and 0 for the others.
  [[nodiscard]] MoveScores scores(const Board& board) const final;
  [[nodiscard]] bool looks_ahead() const final { return false; }
  [[nodiscard]] bool is_outside() const final { return true; }
  [[nodiscard]] Faults faults() const final;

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
  mutable Faults faults_;
  mutable int hangs_in_a_row_ = 0;
  mutable double given_up_until_ = 0;
};

/// A kind that is named by its file or command, which is the spec's `source`.
PlayerKind outside_kind(std::string_view name, std::unique_ptr<Player> (*make)(const PlayerSpec&));

/// What runs Kaggle's agents: at first C4LAB_PYTHON, or else python3.
std::string& python_for_agents();

/// A player that is code in our own process. Python lends these.
struct MoveFunction {
  /// A column for each board. It throws Misplay, or anything else for a crash.
  std::function<std::vector<std::int64_t>(std::span<const Board>)> moves;
  /// Tells the call that is running, if it can be told, that nobody waits for it any more.
  std::function<void()> abandon = [] {};
};

}  // namespace c4
