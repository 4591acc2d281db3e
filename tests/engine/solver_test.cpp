#include "engine/solver/solver.hpp"

#include <unordered_map>

#include "engine/solver/advice.hpp"
#include "engine/solver/book_builder.hpp"
#include "engine/solver/follow_up.hpp"
#include "tests/support/grid.hpp"

namespace c4::solver {
namespace {

/// The definition of a score, with nothing clever but a memory.
class PlainSolver {
 public:
  int score(const Board& board) {
    if (board.is_over()) {
      return board.is_lost() ? -(22 - std::popcount(board.theirs())) : 0;
    }
    if (board.winning_moves() != 0) {
      return 22 - (std::popcount(board.mine()) + 1);
    }
    if (!known_.contains(board.key())) {
      const int best = static_cast<int>(*std::ranges::max(move_scores(board)));
      known_[board.key()] = best;
    }
    return known_[board.key()];
  }

  MoveScores move_scores(const Board& board) {
    return score_each_move(board, [&](Column column) { return -score(board.after(column)); });
  }

 private:
  std::unordered_map<std::uint64_t, int> known_;
};

/// A position in which the side to move has no win at hand.
Game open_position(int fewest, int most, Rng rng) {
  for (int attempt = 0;; ++attempt) {
    const Game game = quiet_position(fewest + rng.below(most - fewest + 1), rng.stream(attempt));
    if (game.board().winning_moves() == 0) {
      return game;
    }
  }
}

const Book no_book;

/// Small and never cleared, so that entries collide and outlive their searches.
Table& shared_table() {
  static Table table(1U << 20U);
  return table;
}

RC_GTEST_PROP(Solver, AgreesWithTheDefinition, (std::uint64_t seed)) {
  for (const Game& game : {open_position(24, 41, Rng(seed)), quiet_position(30, Rng(seed))}) {
    const Board& board = game.board();
    const MoveScores expected = PlainSolver().move_scores(board);
    Solver solver(shared_table(), no_book);
    const MoveScores outcomes = solver.move_scores(board, Precision::outcome);
    RC_ASSERT_FALSE(solver.move_scores(board) != expected);
    const Solution solution = solver.solve(board);
    RC_ASSERT(solution.score == *std::ranges::max(expected));
    for (Column column = 0; column < column_count; ++column) {
      RC_ASSERT(solution.is_best(column) == (expected.at(column) == solution.score));
      RC_ASSERT(outcomes.at(column).value_or(0) ==
                std::clamp(expected.at(column).value_or(0), -1.0, 1.0));
    }
  }
}

RC_GTEST_PROP(Solver, DrawsEachBestMoveEquallyOftenAndNoOther, (std::uint64_t seed)) {
  constexpr int draws = 700;
  Rng rng(seed);
  for (const Board& board :
       {quiet_position(24 + rng.below(16), rng).board(), Board().after(rng.below(column_count))}) {
    Solver solver(shared_table(), opening_book());
    std::array<int, column_count> counts{};
    for (int draw = 0; draw < draws; ++draw) {
      ++counts.at(solver.draw_best_move(board, rng));
    }
    const Solution solution = solver.solve(board);
    for (Column column = 0; column < column_count; ++column) {
      const int expected =
          solution.is_best(column) ? draws / std::popcount(solution.best_columns) : 0;
      RC_ASSERT(std::abs(counts.at(column) - expected) <= 5 * std::sqrt(expected));
    }
  }
}

TEST(Solver, TheFollowUpBoundHoldsAndOftenBitesForBothSides) {
  std::array<int, 2> bounded{};
  for (int seed = 0; seed < 1500; ++seed) {
    const Game game = open_position(27, 36, Rng(seed));
    const int ceiling = follow_up_ceiling(Node::of(game.board()));
    if (ceiling <= 0) {
      ++bounded.at(game.board().ply() % 2);
      ASSERT_LE(PlainSolver().score(game.board()), ceiling) << position_text(game);
    }
  }
  EXPECT_THAT(bounded, testing::Each(testing::Gt(30)));
}

RC_GTEST_PROP(Solver, MirrorsAndThreadsChangeNothing, (std::uint64_t seed)) {
  const Game game = open_position(15, 24, Rng(seed));
  Table fresh(1U << 20U);
  static Workers workers(3);
  RC_ASSERT_FALSE(
      Solver(fresh, no_book, &workers).move_scores(game.board()) !=
      reversed(Solver(shared_table(), no_book).move_scores(mirror_image(game).board())));
}

TEST(Book, TheFirstPlayerWinsOnlyByTheCentre) {
  EXPECT_EQ(opening_book().find(Board().key()), (Solution{.score = 1, .best_columns = 1U << 3U}));
  EXPECT_LE(opening_book().encode().size(), 5'000'000U);
}

TEST(Book, ItsEntriesAgreeWithASearchWithoutIt) {
  Table table(64U << 20U);
  int checked = 0;
  for (int seed = 0; checked < 2 && seed < 1000; ++seed) {
    Rng rng(seed);
    Board board;
    while (board.ply() < 8 && opening_book().find(board.key())) {
      const Column move = random_move(board, rng);
      if (opening_book().find(board.key())->is_best(move)) {
        board = board.after(move).after(random_move(board.after(move), rng));
      }
    }
    if (const std::optional<Solution> entry = opening_book().find(board.key())) {
      EXPECT_EQ(Solver(table, no_book).solve(board), *entry);
      ++checked;
    }
  }
  EXPECT_EQ(checked, 2);
}

TEST(Solver, AGuideChangesTheWorkButNoAnswer) {
  struct Whim final : Evaluator {
    void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const override {
      std::ranges::transform(boards, results.begin(), [](const Board& board) {
        return Evaluation{.value = static_cast<float>(Rng(board.key()).uniform(-1, 1))};
      });
    }
  } const whim;
  for (const char* position : {"45221333362324", "45221333533444", "45221324153436"}) {
    Table table(16U << 20U);
    Solver plain(table, no_book);
    const Solution expected = plain.solve(board_of(position));
    table.clear();
    Solver guided(table, no_book);
    guided.guide_by(whim);
    EXPECT_EQ(guided.solve(board_of(position)), expected);
    EXPECT_NE(guided.nodes(), plain.nodes());
  }
}

TEST(Book, AStoppedBuildGoesOnAndServesMirrorImages) {
  const Game root = parse_position("547125662261");
  const auto build = [&](Book& book, int searches) {
    Table table(16U << 20U);
    Solver solver(table, book);
    return BookBuilder(book, table, solver, 2000, [&] { return --searches > 0; })
        .cover(root.board(), 1);
  };
  Book partial;
  ASSERT_FALSE(build(partial, 3));
  Book book = Book::decode(partial.encode());
  EXPECT_EQ(book.size(), partial.size());
  ASSERT_TRUE(build(book, 1'000'000));
  EXPECT_GT(book.size(), partial.size());

  int entries = 0;
  for (const Board& board : {root.board(), mirror_image(root).board()}) {
    for (const Column column : centre_first) {
      if (const std::optional<Solution> entry = book.find(board.after(column).key())) {
        EXPECT_EQ(*entry, Solver(shared_table(), no_book).solve(board.after(column)));
        ++entries;
      }
    }
  }
  EXPECT_GT(entries, 2);
  const std::string bytes = book.encode();
  EXPECT_THAT(refusal([&] { Book::decode(bytes.substr(0, bytes.size() - 8)); }),
              HasSubstr("cut short"));
}

TEST(Book, ABuildFollowsAPositionThatTheBookHasAlready) {
  const Board root = board_of("547125662261");
  const auto size_after = [&](Book book) {
    Table table(16U << 20U);
    Solver solver(table, book);
    EXPECT_TRUE(BookBuilder(book, table, solver, 2000, [] { return true; }).cover(root, 0));
    return book.size();
  };
  Book only_the_root;
  only_the_root.add(root, Solver(shared_table(), no_book).solve(root));
  EXPECT_GT(size_after(only_the_root), size_after({}) / 2);
  EXPECT_GT(size_after({}), 4);
}

RC_GTEST_PROP(Advice, HintsKeepTheScore, (std::uint64_t seed)) {
  const Board board = open_position(28, 38, Rng(seed)).board();
  Solver solver(shared_table(), no_book);
  const Hint hint = hint_for(solver, board).value();
  PlainSolver plain;
  RC_ASSERT(-plain.score(board.after(hint.column)) == plain.score(board));
  RC_ASSERT(hint.outcome == std::clamp(plain.score(board), -1, 1));
}

RC_GTEST_PROP(Solver, ASearchThatGivesUpLeavesOnlyTruthsInTheTable, (std::uint64_t seed)) {
  const Board board = open_position(16, 22, Rng(seed)).board();
  Table table(1U << 20U);
  Solver solver(table, no_book);
  std::optional<int> score;
  for (std::uint64_t nodes = 1; !score; nodes *= 2) {
    const std::uint64_t before = solver.nodes();
    score = solver.within(nodes, [&] { return solver.score(board); });
    RC_ASSERT(solver.nodes() - before < nodes + 1000);
  }
  RC_ASSERT(*score == Solver(shared_table(), no_book).score(board));
}

RC_GTEST_PROP(Advice, TheLosingMoveIsTheLastFromAPositionNotYetLost, (std::uint64_t seed)) {
  Rng rng(seed);
  Game game = open_position(24, 30, rng.stream("start"));
  Solver solver(shared_table(), no_book);
  const int start = game.board().ply();
  const int outlook = solver.score(game.board(), Precision::outcome);
  while (!game.board().is_over()) {
    game.play(random_move(game.board(), rng));
  }
  // Or the search would go back into the opening, which is slow.
  const int losers_outlook = (game.board().ply() - start) % 2 == 0 ? outlook : -outlook;
  RC_PRE(losers_outlook >= 0);
  const std::optional<LosingMove> losing = review_of(solver, game).losing;
  RC_ASSERT(losing.has_value() == game.board().is_lost());
  if (losing) {
    const auto outcome = [&](const Board& board) {
      return solver.score(board, Precision::outcome);
    };
    const auto boards = game.boards_before();
    RC_ASSERT((game.board().ply() - losing->ply) % 2 == 0);
    RC_ASSERT(losing->better.outcome >= 0);
    RC_ASSERT(-outcome(boards[losing->ply].after(losing->better.column)) == losing->better.outcome);
    for (int ply = losing->ply + 1; ply < game.board().ply(); ply += 2) {
      RC_ASSERT(outcome(boards[ply]) == 1);
    }
  }
}

}  // namespace
}  // namespace c4::solver
