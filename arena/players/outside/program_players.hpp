#pragma once

#include "arena/players/outside/outside_player.hpp"
#include "base/program.hpp"

namespace c4 {

/// A player in processes of its own. Each side of a game has one to itself while the game lasts,
/// and one that has hung or talked nonsense is replaced.
class ProcessPlayer : public OutsidePlayer {
 public:
  using OutsidePlayer::OutsidePlayer;

  /// Each board is a game of its own.
  void choose(std::span<const Board> boards, std::span<Rng> rngs,
              std::span<Column> moves) const final;
  [[nodiscard]] std::unique_ptr<Player> copy_for(const Game& game) const final;
  [[nodiscard]] bool is_slow() const final { return true; }

  /// So that a player which cannot even start is refused, and does not lose every game.
  static std::unique_ptr<Player> started(std::unique_ptr<ProcessPlayer> player);

 protected:
  struct Process {
    std::unique_ptr<Program> program;  ///< null once it is of no more use
    bool was_asked = false;
  };

  /// Throws InputError if it cannot.
  [[nodiscard]] virtual std::unique_ptr<Program> start() const = 0;

  /// Its column from 0, or else it throws Misplay. The game's `rng` comes only with its first move.
  virtual std::int64_t ask(Process& process, const Game& game, Rng* rng) const = 0;

  // A function here that throws Misplay also gives the process up.
  static void require_no_silence(Process& process, Program::Silence silence, double seconds);
  static std::string next_line(Process& process, double seconds);
  /// The number that a line ends in, as a column from 0.
  static std::int64_t column_in(const std::string& line, Process& process);

 private:
  class Copy;

  [[nodiscard]] Process idle_process() const;
  void keep(Process process) const;

  mutable std::mutex idle_mutex_;
  mutable std::vector<Process> idle_;
};

}  // namespace c4
