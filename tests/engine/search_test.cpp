#include "engine/search/classical.hpp"
#include "engine/search/heuristics.hpp"
#include "tests/support/grid.hpp"

namespace c4 {
namespace {

int heuristic_on_the_grid(Heuristic heuristic, Bitboard own, Bitboard other) {
  static const std::vector<Bitboard> lines = lines_on_the_grid();
  if (heuristic == Heuristic::none) {
    return 0;
  }
  int score = heuristic == Heuristic::weighted ? 3 * std::popcount(own & column_cells(3)) : 0;
  for (const Bitboard line : lines) {
    const int mine = std::popcount(own & line);
    const int theirs = std::popcount(other & line);
    if (mine == 0 || theirs == 0) {
      score += heuristic == Heuristic::windows
                   ? mine - theirs
                   : std::array{0, 0, 2, 5}.at(mine) - std::array{0, 0, 0, 4}.at(theirs);
    }
  }
  return score;
}

/// Minimax with no pruning: the value, for the root's player, of the move that led here.
int plain_search(const Board& board, int depth_left, bool root_moves, Heuristic heuristic) {
  if (board.is_lost()) {
    return (root_moves ? -1 : 1) *
           ((heuristic == Heuristic::none ? 0 : win_bonus) + depth_left + 1);
  }
  if (board.is_over()) {
    return 0;
  }
  if (depth_left == 0) {
    return root_moves ? heuristic_on_the_grid(heuristic, board.mine(), board.theirs())
                      : heuristic_on_the_grid(heuristic, board.theirs(), board.mine());
  }
  std::vector<int> values;
  for (Column column = 0; column < column_count; ++column) {
    if (board.can_play(column)) {
      values.push_back(plain_search(board.after(column), depth_left - 1, !root_moves, heuristic));
    }
  }
  return root_moves ? std::ranges::max(values) : std::ranges::min(values);
}

RC_GTEST_PROP(AlphaBeta, PrunedSearchEqualsPlainSearch, (std::uint64_t seed)) {
  Rng rng(seed);
  const Board board = quiet_position(rng.below(41), rng).board();
  const auto heuristic = static_cast<Heuristic>(rng.below(3));
  const int depth = 1 + static_cast<int>(rng.below(heuristic == Heuristic::none ? 6 : 4));
  const MoveScores plain = score_each_move(board, [&](Column column) {
    return plain_search(board.after(column), depth - 1, false, heuristic);
  });
  RC_ASSERT_FALSE(alpha_beta(board, depth, heuristic) != plain);
  const MoveScores best_only = alpha_beta(board, depth, heuristic, Exact::best);
  for (Column column = 0; column < column_count; ++column) {
    RC_ASSERT((best_only.at(column) == std::ranges::max(best_only)) ==
              (plain.at(column) == std::ranges::max(plain)));
  }
}

RC_GTEST_PROP(Searches, AMirroredPositionHasMirroredScores, (std::uint64_t seed)) {
  const Game game = random_position(Rng(seed));
  const Board image = mirror_image(game).board();
  for (const Heuristic heuristic : {Heuristic::windows, Heuristic::weighted, Heuristic::none}) {
    RC_ASSERT_FALSE(alpha_beta(game.board(), 6, heuristic) !=
                    reversed(alpha_beta(image, 6, heuristic)));
  }
  RC_ASSERT_FALSE(lookahead(game.board(), 4) != reversed(lookahead(image, 4)));
}

TEST(Negamax, AWinIsWorthTheDepthLeftPlusOne) {
  EXPECT_EQ(alpha_beta(board_of("121212"), 11, Heuristic::none)[0], 11);
  EXPECT_EQ(alpha_beta(board_of("121212"), 11, Heuristic::none)[2], -10);
  EXPECT_EQ(alpha_beta(board_of("4455"), 11, Heuristic::none)[2], 9);
}

TEST(Lookahead, CountsWinsAndLossesByTheirDistance) {
  const double next = 1 / lookahead_discount;
  EXPECT_THAT(lookahead(board_of("121212"), 2),
              ElementsAre(1, 0, -next, -next, -next, -next, -next));
  EXPECT_THAT(lookahead(board_of("121212"), 0), testing::Each(0));
}

TEST(Lookahead, PlayingUnderItsOwnWinningCellIsALoss) {
  // X holds the second row of columns 1 to 3, and column 4 is empty.
  const Board board = board_of(
      "2113273"
      "7");
  ASSERT_EQ(board.my_threats(), cell_at(3, 1));
  EXPECT_EQ(lookahead(board, 4)[3], -1 / (lookahead_discount * lookahead_discount));
}

RC_GTEST_PROP(Lookahead, TakesWinsAndAvoidsLosingAtOnce, (std::uint64_t seed)) {
  for (const Board& board : random_boards(10, Rng(seed))) {
    const MoveScores scores = lookahead(board, 4);
    const auto best = static_cast<Column>(std::ranges::max_element(scores) - scores.begin());
    const Bitboard sound = board.winning_moves() != 0
                               ? board.winning_moves()
                               : safe_among(board.playable(), board.their_threats());
    RC_ASSERT(sound == 0 || (sound & column_cells(best)) != 0);
  }
}

}  // namespace
}  // namespace c4
