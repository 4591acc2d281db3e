#include "nn/patterns.hpp"

#include <map>
#include <set>

#include "nn/networks/networks.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

/// The group's cells that are the first player's, taken, and playable.
std::array<Bitboard, 3> picture(const Board& board, Bitboard group) {
  return {group & board.firsts(), group & board.taken(), group & board.playable()};
}

TEST(Patterns, TwoPositionsShareARowExactlyWhenAGroupLooksTheSame) {
  const Patterns patterns(choose_groups(11, 6), Encoding::threats);
  std::map<int, std::pair<int, std::array<Bitboard, 3>>> by_row;
  std::set<std::pair<int, std::array<Bitboard, 3>>> seen;
  for (const Board& board : random_boards(1000, Rng(1))) {
    for (int group = 0; group < 11; ++group) {
      const int block = group / PatternIndex::block_size;
      const int row = patterns.index().look_up(board, block).own[group % PatternIndex::block_size];
      const std::pair view(group, picture(board, patterns.groups()[group]));
      ASSERT_EQ(by_row.try_emplace(row, view).first->second, view);
      ASSERT_TRUE(row >= patterns.block_start(block) && row < patterns.block_start(block + 1));
      seen.insert(view);
    }
  }
  EXPECT_EQ(by_row.size(), seen.size());
}

RC_GTEST_PROP(Patterns, TheMirroredRowsAreThoseOfTheMirrorImage, (std::uint64_t seed)) {
  static const Patterns patterns(choose_groups(9, 5), Encoding::threats);
  const Board board = random_position(Rng(seed)).board();
  for (int block = 0; block < patterns.block_count(); ++block) {
    const PatternIndex::Block rows = patterns.index().look_up(board, block);
    const PatternIndex::Block of_image = patterns.index().look_up(board.mirror_image(), block);
    for (int k = 0; k < rows.size; ++k) {
      RC_ASSERT(int{rows.mirrored[k]} == int{of_image.own[k]});
    }
  }
}

TEST(Patterns, OnlyWhatGravityAllowsHasARow) {
  const auto rows = [](Bitboard group) { return Patterns({group}, Encoding::plain).ply_start(); };
  EXPECT_EQ(rows(column_cells(0)), 127);
  EXPECT_EQ(rows(bottom_row), 3 * 3 * 3 * 3 * 3 * 3 * 3);
  EXPECT_EQ(rows(cell_at(2, 2) | cell_at(2, 3)), 8);
}

TEST(Patterns, EachGroupHoldsALineAndTheirNumberIsLimited) {
  for (const Bitboard group : choose_groups(max_groups, max_group_cells)) {
    EXPECT_TRUE(has_line(group));
    EXPECT_EQ(std::popcount(group), max_group_cells);
  }
  EXPECT_THAT(refusal([] { Patterns({all_cells}, Encoding::plain); }), HasSubstr("1 to 8 cells"));
  EXPECT_THAT(refusal([] { build_architecture({.kind = "patterns", .patterns = {.width = 20}}); }),
              HasSubstr("multiple of 16"));
}

}  // namespace
}  // namespace c4
