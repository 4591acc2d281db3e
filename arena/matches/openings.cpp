#include <algorithm>
#include <unordered_set>

#include "arena/matches/match.hpp"

namespace c4 {
namespace {

/// The distinct positions one move on, leaving out those with a win at hand.
std::vector<Game> extend(const std::vector<Game>& openings) {
  std::vector<Game> longer;
  std::unordered_set<Bitboard, Folded> seen;
  for (const Game& opening : openings) {
    for (Column column = 0; column < column_count; ++column) {
      if (!opening.board().can_play(column)) {
        continue;
      }
      const Board board = opening.board().after(column);
      if (board.winning_moves() == 0 && seen.insert(board.key()).second) {
        longer.push_back(opening);
        longer.back().play(column);
      }
    }
  }
  return longer;
}

void keep_at_random(std::vector<Game>& openings, std::size_t count, Rng& rng) {
  count = std::min(count, openings.size());
  rng.pick_to_front(openings, count);
  openings.resize(count);
}

}  // namespace

std::vector<Game> choose_openings(std::size_t count, std::optional<int> plies, Rng rng) {
  // Deep levels are too large to list, so they grow from a sample of the level before.
  const std::size_t sample_size = std::max<std::size_t>(count, 20'000);
  std::vector<Game> openings(1);
  for (int ply = 0; plies ? ply < *plies : openings.size() < count; ++ply) {
    keep_at_random(openings, sample_size, rng);
    std::vector<Game> longer = extend(openings);
    if (longer.size() <= (plies ? 0 : openings.size())) {
      break;  // a small board has run out
    }
    openings = std::move(longer);
  }
  keep_at_random(openings, count, rng);
  return openings;
}

}  // namespace c4
