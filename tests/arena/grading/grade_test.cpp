#include "arena/grading/grade.hpp"

#include "base/files.hpp"
#include "lab/store/players.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

GradedSet set_of(const std::string& text) {
  const TemporaryFolder folder;
  write_file(folder / "set.txt", text);
  return read_graded_set(folder / "set.txt");
}

TEST(Grade, AMistakeIsAWorseOutcomeAndNotAWorseScore) {
  const GradedPosition position = set_of("111111 x 9 1 0 -1 -9 2").positions.front();
  EXPECT_FALSE(position.is_mistake(2));
  EXPECT_TRUE(position.is_mistake(3));
  EXPECT_FALSE(set_of("44 -1 -9 -9 -9 -9 -9 -9").positions.front().is_mistake(1));
}

TEST(Grade, CountsByStageBesideTheRandomPlayer) {
  Workers workers(2);
  // Negamax takes the win in column 1. The first two lines call that a mistake and a best move.
  const Grade result = grade(*make_player(find_player("negamax")),
                             set_of("121212 0 1 1 1 1 1 1\n121212 1 0 0 0 0 0 0\n"
                                    "547125662261271 -1 -1 -1 -1 -1 -1 -1\n"),
                             1, workers);
  EXPECT_EQ(result.stages[0].positions, 2U);
  EXPECT_EQ(result.stages[1].positions, 1U);
  EXPECT_FALSE(result.stages[1].where_possible());
  EXPECT_DOUBLE_EQ(result.total().of_all()->rate, 1.0 / 3);
  EXPECT_DOUBLE_EQ(result.total().where_possible()->rate, 0.5);
  EXPECT_DOUBLE_EQ(result.total().where_possible()->random, 0.5);
}

TEST(Grade, TheIntervalIsWilsons) {
  const MistakeRate rate = *Mistakes{.positions = 100, .made = 10}.of_all();
  EXPECT_NEAR(rate.low, 0.0552, 1e-4);
  EXPECT_NEAR(rate.high, 0.1744, 1e-4);
}

TEST(Grade, ABadLineIsReportedWithItsNumber) {
  for (const auto& [line, cause] : {std::pair("44 1 2 3", "each of the 7 columns"),
                                    {"44 x 0 0 0 0 0 0", "column 1 is not full"},
                                    {"111111 0 0 0 0 0 0 0", "column 1 is full"},
                                    {"44 0 0 0 zero 0 0 0", "not a number"},
                                    {"1212121", "the game is over"}}) {
    EXPECT_THAT(refusal([&] { set_of(std::string("# title\n\n") + line); }),
                AllOf(HasSubstr("set.txt, line 3"), HasSubstr(cause)));
  }
}

TEST(Grade, TheBuiltInLabelsAreTheSolversAndPerfectMakesNoMistake) {
  GradedSet late = built_in_set();
  std::erase_if(late.positions, [](const GradedPosition& each) { return each.board.ply() <= 18; });
  ASSERT_GT(late.positions.size(), 1000U);
  GradedSet again = late;
  for (GradedPosition& position : again.positions) {
    position.mistakes.reset();
  }
  Workers workers(2);
  label(again, workers);
  EXPECT_TRUE(std::ranges::equal(late.positions, again.positions, {}, &GradedPosition::mistakes,
                                 &GradedPosition::mistakes));
  EXPECT_EQ(grade(*make_player(find_player("perfect")), late, 1, workers).total().made, 0U);
  const MistakeRate random =
      *grade(*make_player(find_player("random")), late, 1, workers).total().of_all();
  EXPECT_NEAR(random.rate, random.random, 0.03);
  const MistakeRate half =
      *grade(*make_player(find_player("perfect:blunder=0.5")), late, 1, workers).total().of_all();
  EXPECT_NEAR(half.rate, random.random / 2, 0.03);
}

}  // namespace
}  // namespace c4
