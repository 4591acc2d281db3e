#include "tests/support/helpers.hpp"
#include "vision/grid.hpp"

namespace c4::vision {
namespace {

Grid grid_of(const Game& game, Cell mover) {
  Grid grid{};
  std::array<int, column_count> heights{};
  for (const Column column : game.moves()) {
    grid[cell_index(column, heights[column]++)] = mover;
    mover = opposite(mover);
  }
  return grid;
}

/// The lowest rows, top first.
Grid low_grid(std::string rows) {
  while (std::ranges::count(rows, '/') < row_count - 1) {
    rows.insert(0, "......./");
  }
  return parse_grid(rows);
}

RC_GTEST_PROP(Position, TheTrueGameIsAmongTheOthersWhenOnlyDoubtfulCellsAreMisread,
              (std::uint64_t seed)) {
  Rng rng(seed);
  const Game game = random_position(rng.stream("game"));
  const Grid truth = grid_of(game, Cell::red);
  const std::array doubtful{static_cast<int>(rng.below(7)), 7 + static_cast<int>(rng.below(35))};
  Grid misread = truth;
  for (const int cell : doubtful) {
    misread[cell] = truth[cell] == Cell::empty ? Cell::red : Cell::empty;
  }
  const auto others = other_games(misread, doubtful, std::nullopt);
  RC_ASSERT(contains(others.value(), game.board(), &Game::board));
}

RC_GTEST_PROP(Position, AnyGameOfEitherOpenerComesBackAsLegalMovesToTheSameBoard,
              (std::uint64_t seed, bool is_over, bool red_opens)) {
  const Game game = is_over ? random_game(Rng(seed)) : random_position(Rng(seed));
  const Cell opener = red_opens ? Cell::red : Cell::yellow;
  const Cell mover = game.board().first_to_move() ? opener : opposite(opener);
  const Position position = position_of(grid_of(game, opener), mover);
  RC_ASSERT(parse_position(position_text(position.game.value())).board() == game.board());
  RC_ASSERT(position.to_move == (is_over ? std::nullopt : std::optional(mover)));
  RC_ASSERT(position.why_no_move.empty() != is_over && !position.is_assumed);
}

TEST(Position, RedIsAssumedToMoveOnlyWhereEitherCould) {
  const auto mover = [](const char* rows) {
    const Position position = position_of(low_grid(rows));
    return fmt::format("{}{}", cell_names.of(position.to_move.value()),
                       position.is_assumed ? "?" : "");
  };
  EXPECT_EQ(mover("RY....."), "red?");
  EXPECT_EQ(mover("Y......"), "red");
  EXPECT_EQ(mover("R......"), "yellow");
  EXPECT_EQ(mover("R....../Y......"), "yellow");
}

TEST(Position, AFinishedOrImpossibleGameHasItsReason) {
  for (const auto& [rows, reason] : std::vector<std::pair<std::string, std::string>>{
           {"R....../.Y.....", "1,2 has nothing under it"},
           {"RRRY...", "red has 3 discs and yellow 1"},
           {"YYY..../RRRR...", "red has four in a row"},
           {"YYYY.../RRRR...", "both sides"},
           {"Y....../Y....../R....../R......", "no order of moves"}}) {
    const Position position = position_of(low_grid(rows));
    EXPECT_THAT(position.why_no_move, HasSubstr(reason));
    EXPECT_FALSE(position.to_move);
    EXPECT_EQ(position.game.has_value(), reason == "red has four in a row");
  }
  EXPECT_EQ(position_of(grid_of(parse_position(drawn_game), Cell::red)).why_no_move,
            "the board is full");
  EXPECT_THAT(position_of(low_grid("R......"), Cell::red).why_no_move,
              HasSubstr("red cannot be to move"));
}

TEST(Grid, ReadsTextAsPeopleSaveItAndRefusesTheRest) {
  const std::string top = "......./......./......./......./";
  EXPECT_EQ(parse_grid("\xEF\xBB\xBF# mine\r\n" + top + "\r\n\r\n. . r . . . .\r..y.r..  # low"),
            parse_grid(top + "..R..../..Y.R.."));
  EXPECT_THAT(refusal([&] { parse_grid(top + "......."); }), HasSubstr("this one has 5"));
  EXPECT_THAT(refusal([&] { parse_grid(top + "..X..../......."); }), HasSubstr("row 5"));
  EXPECT_EQ(parse_correction(" 7, 2 = Y").cell, 13);
  for (const char* bad : {"8,1=red", "1,7=red", "1,1=blue", "1=red", "1,1", "=,", "1,1="}) {
    EXPECT_NE(refusal([&] { parse_correction(bad); }), "no error");
  }
}

}  // namespace
}  // namespace c4::vision
