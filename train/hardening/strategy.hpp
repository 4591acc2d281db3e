#pragma once

#include <functional>
#include <vector>

#include "engine/solver/solver.hpp"
#include "nn/eigen/table_editor.hpp"

namespace c4 {

/// A position's key, with room below it for a bit for each column.
using MoveKey = Unsigned<board_bits + column_count>;

struct Move {
  Board board;
  Column column = 0;

  [[nodiscard]] Board after() const { return board.after(column); }
  [[nodiscard]] MoveKey key() const { return (MoveKey{board.key()} * column_count) + column; }
};

/// How much a value network likes each move, as a logit. A move that the rules settle is infinitely
/// good or bad, and the only safe one is not asked about.
ColumnScores move_logits(const TableEditor& network, const Board& board);

/// Another processor's rounding might choose any move within this of the top logit.
inline constexpr float close_call = 0.001F;

/// All that can happen when a value network, looking one move ahead, plays on from positions that
/// it can win. Where the rules alone show it the win, it is not followed.
class Strategy {
 public:
  /// Told of each ply as it begins, with the positions so far.
  using Progress = std::function<void(int ply, std::size_t positions)>;

  /// Follows every reply, and every move of a close call. Throws InputError if that is too many.
  Strategy(const TableEditor& network, std::span<const Board> starts, solver::Solver& solver,
           Workers& workers, const Progress& progress);
  Strategy() = default;

  /// The positions in which it is to move.
  [[nodiscard]] std::size_t size() const;
  /// Every so-manyth of them, up to a ply.
  [[nodiscard]] std::vector<Board> positions(std::size_t stride, int last_ply) const;
  /// A cell in each column that it may play there, or none if it never meets the position.
  [[nodiscard]] Bitboard moves(const Board& board) const;
  /// Whether it meets all that can follow this move.
  [[nodiscard]] bool covers(const Move& move) const;
  /// Its moves that are one reply away from this position.
  [[nodiscard]] std::vector<Move> ways_to(const Board& board) const;

  /// Its moves that throw a win away. If there are none, it wins every game.
  [[nodiscard]] const std::vector<Move>& mistakes() const { return mistakes_; }

 private:
  /// A position's key, and below it a bit for each column played. Sorted.
  using Level = std::vector<MoveKey>;

  [[nodiscard]] const MoveKey* find(const Board& board) const;

  std::array<Level, cell_count + 1> levels_;  // by ply
  std::vector<Move> mistakes_;
};

/// Whether the side that makes this move still wins under perfect play.
bool keeps_the_win(solver::Solver& solver, const Move& move);

}  // namespace c4
