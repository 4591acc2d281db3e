#include <array>
#include <sstream>

#include "engine/perft.hpp"
#include "engine/position_lines.hpp"
#include "tests/support/grid.hpp"

namespace c4 {
namespace {

TEST(Rules, PerftMatchesTheKnownCounts) {
  const std::array<std::uint64_t, 10> counts{1,     7,      49,     343,     2401,
                                             16807, 117649, 823536, 5673234, 39394572};
  for (int depth = 0; depth < std::ssize(counts); ++depth) {
    EXPECT_EQ(perft(Board(), depth), counts.at(depth)) << "depth " << depth;
  }
}

TEST(Rules, KeysCountTheKnownDistinctPositions) {
  std::vector<Bitboard> level(1);
  for (const std::size_t count : {7, 49, 238, 1120, 4263, 16422, 54859}) {
    level = next_ply(level);
    EXPECT_EQ(level.size(), count);
  }
}

TEST(BoardSize, IsReadAsPeopleWriteIt) {
  for (const char* text : {"9x7", " 9 X 7 ", "9×7"}) {
    EXPECT_EQ(parse_sides(text), (BoardSize{9, 7, 4}));
  }
  EXPECT_EQ(parse_board(BoardSize{4, 9, 6}.text()), (BoardSize{4, 9, 6}));
  for (const char* text : {"", "9", "9x", "9x70", "3x4", "9x7x4", "-5x4", "9x7, "}) {
    EXPECT_THAT(refusal([&] { parse_sides(text); }), HasSubstr("from 4x4 to 9x9"));
  }
}

TEST(Rules, All69LinesWin) {
  ASSERT_EQ(lines_on_the_grid().size(), 69U);
  for (const Bitboard line : lines_on_the_grid()) {
    EXPECT_TRUE(has_line(line));
    EXPECT_FALSE(has_line(line & (line - 1)));
  }
}

RC_GTEST_PROP(Rules, OnlyThoseLinesWin, (std::uint64_t seed)) {
  Rng rng(seed);
  const Bitboard half = rng.next();
  const Bitboard discs = half & (rng.next() | (half >> 9U)) & all_cells;
  RC_ASSERT(has_line(discs) == std::ranges::any_of(lines_on_the_grid(), [&](Bitboard line) {
              return (discs & line) == line;
            }));
}

RC_GTEST_PROP(Rules, WinningMovesAreThoseThatWin, (std::uint64_t seed)) {
  for (const Board& board : random_boards(20, Rng(seed))) {
    for (Column column = 0; column < column_count; ++column) {
      RC_ASSERT(((board.winning_moves() & column_cells(column)) != 0) ==
                (board.can_play(column) && board.after(column).is_lost()));
    }
  }
}

TEST(Rules, AWinOnTheLastMoveIsNoDraw) {
  EXPECT_EQ(parse_position("211131416572345677654327654322345677654321").status(),
            Status::second_won);
  EXPECT_EQ(parse_position(drawn_game).status(), Status::draw);
  EXPECT_EQ(parse_position("1212121").status(), Status::first_won);
}

RC_GTEST_PROP(Notation, ReadsBackWhatItWrites, (std::uint64_t seed)) {
  const Game game = random_position(Rng(seed));
  RC_ASSERT(board_of(position_text(game)) == game.board());
}

TEST(Notation, NamesTheBadMove) {
  EXPECT_THAT(refusal([] { parse_position("1111111"); }),
              HasSubstr("move 7 is into column 1, which is full"));
  EXPECT_THAT(refusal([] { parse_position("12121212"); }), HasSubstr("move 8 comes after"));
  EXPECT_THAT(refusal([] { parse_position("408"); }), HasSubstr("move 2 is \"0\""));
}

TEST(Notation, FilesAsPeopleSaveThemReadTheSame) {
  std::istringstream lines(
      "\xEF\xBB\xBF"
      "44 rest\r\n\r\n# comment\r\n  -\t1\r\n123");
  std::vector<std::string> read;
  const auto note = [&](const Game& game, std::string_view rest) {
    read.push_back(position_text(game).append("|").append(rest));
  };
  read_positions(lines, "file", note);
  EXPECT_THAT(read, ElementsAre("44|rest", "-|1", "123|"));

  std::istringstream bad("44\n\n48\n");
  EXPECT_THAT(refusal([&] { read_positions(bad, "file", note); }), HasSubstr("file, line 3"));
}

}  // namespace
}  // namespace c4
