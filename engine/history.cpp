#include "engine/history.hpp"

#include <array>
#include <unordered_set>

namespace c4 {
namespace {

/// Plays on from `game` until it shows these discs. False if no order does.
bool play_up_to(Game& game, const std::array<Bitboard, 2>& by_turn,
                std::unordered_set<Bitboard, Folded>& dead_ends) {
  const Board board = game.board();
  if (board.taken() == (by_turn[0] | by_turn[1])) {
    return true;
  }
  if (board.is_lost() || !dead_ends.insert(board.taken()).second) {
    return false;
  }
  for (const Column column : centre_first) {
    if ((board.playable() & column_cells(column) & by_turn[board.ply() % 2]) != 0) {
      Game next = game;
      next.play(column);
      if (play_up_to(next, by_turn, dead_ends)) {
        game = next;
        return true;
      }
    }
  }
  return false;
}

}  // namespace

std::optional<Game> game_leading_to(Bitboard firsts, Bitboard seconds) {
  Game game;
  std::unordered_set<Bitboard, Folded> dead_ends;
  return play_up_to(game, {firsts, seconds}, dead_ends) ? std::optional(game) : std::nullopt;
}

}  // namespace c4
