#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/names.hpp"
#include "engine/board.hpp"

namespace c4 {

enum class Status : std::uint8_t { playing, first_won, second_won, draw };
inline constexpr Names<Status, 4> status_names{{"playing", "first_won", "second_won", "draw"}};

/// A board and the moves that led to it from the empty one.
class Game {
 public:
  [[nodiscard]] const Board& board() const { return board_; }
  [[nodiscard]] std::span<const std::uint8_t> moves() const {
    return std::span(moves_).first(board_.ply());
  }

  /// The position before each move.
  [[nodiscard]] std::array<Board, cell_count> boards_before() const {
    std::array<Board, cell_count> boards{};
    for (int ply = 1; ply < board_.ply(); ++ply) {
      boards[ply] = boards[ply - 1].after(moves_[ply - 1]);
    }
    return boards;
  }

  [[nodiscard]] Status status() const {
    if (board_.is_lost()) {
      return board_.first_to_move() ? Status::second_won : Status::first_won;
    }
    return board_.is_over() ? Status::draw : Status::playing;
  }

  /// The game as it stood after so many of its moves.
  [[nodiscard]] Game up_to(int ply) const {
    Game earlier;
    for (const Column column : moves().first(ply)) {
      earlier.play(column);
    }
    return earlier;
  }

  /// The game must not be over, nor the column full.
  void play(Column column) {
    moves_[board_.ply()] = static_cast<std::uint8_t>(column);
    board_ = board_.after(column);
  }

 private:
  Board board_;
  std::array<std::uint8_t, cell_count> moves_{};
};

}  // namespace c4
