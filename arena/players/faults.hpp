#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>

#include "engine/board.hpp"

namespace c4 {

/// In place of a move, from a player that gave no legal one. It loses the game.
inline constexpr Column forfeit = -1;

/// How often a player has forfeited, and why.
struct Faults {
  std::uint64_t hangs = 0;
  std::uint64_t crashes = 0;
  std::uint64_t illegal_moves = 0;
  std::string example;       ///< the first, as in "in position 444444 it chose a full column"
  std::exception_ptr cause;  ///< of that, if it was an exception in Python
  bool has_moved = false;

  [[nodiscard]] std::uint64_t total() const { return hangs + crashes + illegal_moves; }

  /// Throws the cause, or else an error that gives the example after these words.
  [[noreturn]] void raise(const std::string& words) const;
};

/// Why there is no move.
struct Misplay : std::runtime_error {
  Misplay(std::uint64_t Faults::* fault, const std::string& deed, std::exception_ptr raised = {})
      : std::runtime_error(deed), count(fault), cause(std::move(raised)) {}

  std::uint64_t Faults::* count;
  std::exception_ptr cause;
};

inline Misplay not_a_number() { return {&Faults::illegal_moves, "its network gave NaN"}; }

/// Any thread may call.
class FaultLog {
 public:
  void add(const Misplay& misplay, const Board& board);

  void add_move() {
    if (!has_moved_) {  // a write would take the cache line from the other threads
      has_moved_ = true;
    }
  }

  [[nodiscard]] Faults faults() const;

 private:
  mutable std::mutex mutex_;
  Faults faults_;
  std::atomic<bool> has_moved_ = false;
};

}  // namespace c4
