#include "engine/search/guided.hpp"
#include "engine/search/one_ahead.hpp"
#include "engine/solver/solver.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

/// Says whatever a function says, and counts what it is asked.
class Scripted final : public Evaluator {
 public:
  explicit Scripted(std::function<Evaluation(const Board&)> opinion)
      : opinion_(std::move(opinion)) {}

  void evaluate(std::span<const Board> boards, std::span<Evaluation> results) const override {
    asked += boards.size();
    ++batches;
    std::ranges::transform(boards, results.begin(), opinion_);
  }

  mutable std::size_t asked = 0;
  mutable int batches = 0;

 private:
  std::function<Evaluation(const Board&)> opinion_;
};

Evaluation nonsense(const Board& board) {
  Rng rng(board.key());
  Evaluation evaluation{.value = static_cast<float>(rng.uniform(-1, 1))};
  std::ranges::generate(evaluation.scores, [&] { return rng.uniform(-2, 2); });
  return evaluation;
}

/// The first player is ahead while it holds the foot of column 2.
Evaluation likes_column_2(const Board& board) {
  const Bitboard firsts = board.firsts();
  const float for_first = (firsts & cell_at(1, 0)) != 0 ? 0.8F : -0.8F;
  const bool is_open = (board.taken() & cell_at(1, 0)) == 0;
  const float for_mover = board.first_to_move() ? for_first : -for_first;
  return {.value = is_open ? 0.8F : for_mover};
}

Board late_position(int ply, Rng rng) {
  Board board;
  while (board.ply() < ply) {
    board = board.safe_moves() == 0 ? Board() : board.after(random_column(board.safe_moves(), rng));
  }
  return board;
}

MoveScores outcomes(const Board& board) {
  static solver::Table table(std::size_t{1} << 20U);
  return solver::Solver(table, solver::opening_book())
      .move_scores(board, solver::Precision::outcome);
}

ColumnScores one_ahead(const Evaluator& network, std::string_view moves) {
  ColumnScores scores{};
  score_one_ahead(network, std::array{board_of(moves)}, {&scores, 1});
  return scores;
}

TreeResult search_tree(const Evaluator& network, TreeSettings settings, Board board, Rng rng) {
  TreeResult result;
  search_trees(network, settings, {&board, 1}, {&rng, 1}, {&result, 1});
  return result;
}

RC_GTEST_PROP(Board, IsRebuiltFromItsKeyAndMirrorsItsMoves, (std::uint64_t seed)) {
  const Game game = random_position(Rng(seed));
  Board image;
  for (const Column move : game.moves()) {
    image = image.after(column_count - 1 - move);
  }
  RC_ASSERT(game.board().mirror_image() == image);
  RC_ASSERT(Board::from_key(image.key()) == image);
}

TEST(OneAhead, TheRulesOutrankTheNetwork) {
  const Scripted network([](const Board& /*board*/) { return Evaluation{.value = -1}; });
  EXPECT_THAT(one_ahead(network, "121212"), ElementsAre(3, -3, -3, -3, -3, -3, -3));
  EXPECT_THAT(one_ahead(network, "44556"), ElementsAre(-3, -3, -2, -3, -3, -3, -2));
  EXPECT_EQ(network.asked, 0U);
  EXPECT_THAT(one_ahead(network, "12121"), ElementsAre(1, -3, -3, -3, -3, -3, -3));
  EXPECT_THAT(one_ahead(network, "4455"), ElementsAre(1, 1, 2, 1, 1, 2, 1));
}

RC_GTEST_PROP(GraphSearch, ProvesTheBestOutcomeWhateverTheNetworkSays,
              (std::uint64_t seed, bool has_policy)) {
  const Board board = late_position(30, Rng(seed));
  const GraphResult result = search_graph(Scripted(nonsense), {100'000, has_policy}, board);
  const MoveScores truth = outcomes(board);
  RC_ASSERT(result.expansions < 100'000);
  RC_ASSERT(truth.at(highest_column(result.scores, board.playable())) == std::ranges::max(truth));
}

RC_GTEST_PROP(GraphSearch, KeepsToItsExpansionsAndPlaysASensibleMove, (std::uint64_t seed)) {
  Rng rng(seed);
  const Board board = random_position(rng).board();
  const int allowed = 1 + static_cast<int>(rng.below(60));
  const Scripted network(nonsense);
  const GraphResult result = search_graph(network, {allowed, false}, board);
  RC_ASSERT(result.expansions <= allowed);
  RC_ASSERT(std::cmp_less_equal(network.asked, column_count * result.expansions));
  RC_ASSERT((column_cells(highest_column(result.scores, board.playable())) &
             sensible_moves(board)) != 0U);
}

RC_GTEST_PROP(GraphSearch, NeverAsksAboutAPositionWithAForcedMove, (std::uint64_t seed)) {
  int forced = 0;
  const Scripted network([&](const Board& board) {
    forced += std::has_single_bit(board.safe_moves()) ? 1 : 0;
    return nonsense(board);
  });
  search_graph(network, {60, false}, random_position(Rng(seed)).board());
  RC_ASSERT(forced == 0);
}

TEST(GraphSearch, FollowsValuesOrElseThePolicy) {
  const auto move = [](const Scripted& network, GraphSettings settings) {
    return highest_column(search_graph(network, settings, board_of("77")).scores, bottom_row);
  };
  const Scripted policy(
      [](const Board& /*board*/) { return Evaluation{.scores = {0, 0, 0, 0, 4, 0, 0}}; });
  for (const int expansions : {1, 30}) {
    EXPECT_EQ(move(Scripted(likes_column_2), {expansions, false}), 1);
    EXPECT_EQ(move(policy, {expansions, true}), 4);
  }
}

TEST(Searches, StayLegalWhenTheNetworkGivesNaN) {
  const Scripted network([](const Board& /*board*/) {
    return Evaluation{.scores = {NAN, NAN, NAN, NAN, NAN, NAN, NAN}, .value = NAN};
  });
  const Board board = board_of("111111");
  EXPECT_GT(highest_column(search_graph(network, {50, true}, board).scores, board.playable()), 0);
  for (const TreePolicy policy : {TreePolicy::puct, TreePolicy::gumbel}) {
    EXPECT_GT(search_tree(network, {.policy = policy}, board, Rng(1)).move, 0);
    const Board late = late_position(36, Rng(2));
    EXPECT_TRUE(late.can_play(
        search_tree(network, {.policy = policy, .simulations = 200}, late, Rng(1)).move));
  }
}

RC_GTEST_PROP(TreeSearch, GivesAPolicyOverSensibleMovesWhateverTheBatch,
              (std::uint64_t seed, bool puct)) {
  const TreeSettings settings{.policy = puct ? TreePolicy::puct : TreePolicy::gumbel,
                              .simulations = 1 + static_cast<int>(seed % 20)};
  const std::vector<Board> boards = random_boards(4, Rng(seed));
  std::vector<Rng> rngs(boards.size(), Rng(seed));
  std::vector<TreeResult> results(boards.size());
  const Scripted network(nonsense);
  search_trees(network, settings, boards, rngs, results);
  RC_ASSERT(network.batches <= settings.simulations + 1);
  for (std::size_t i = 0; i < boards.size(); ++i) {
    const auto& [move, policy, value] = results[i];
    float sum = 0;
    for_each_column(sensible_moves(boards[i]),
                    [&](Column column) { sum += results[i].policy.at(column); });
    RC_ASSERT(std::abs(sum - 1) < 1e-5);
    RC_ASSERT((column_cells(move) & sensible_moves(boards[i])) != 0U);
    RC_ASSERT(search_tree(network, settings, boards[i], Rng(seed)).policy == policy);
  }
}

TEST(TreeSearch, BothKindsImproveOnAnEvenPolicy) {
  for (const TreePolicy policy : {TreePolicy::puct, TreePolicy::gumbel}) {
    const TreeResult result = search_tree(
        Scripted(likes_column_2), {.policy = policy, .simulations = 60}, board_of("77"), Rng(1));
    EXPECT_EQ(highest_column(result.policy, bottom_row), 1);
    EXPECT_GT(result.value, 0.2);
  }
}

RC_GTEST_PROP(TreeSearch, ProvesTheOutcomeNearTheEnd, (std::uint64_t seed, bool puct)) {
  const Board board = late_position(38, Rng(seed));
  const TreeResult result =
      search_tree(Scripted(nonsense),
                  {.policy = puct ? TreePolicy::puct : TreePolicy::gumbel, .simulations = 2000},
                  board, Rng(seed));
  const MoveScores truth = outcomes(board);
  RC_ASSERT(truth.at(result.move) == std::ranges::max(truth));
  RC_ASSERT(std::abs(result.value - *std::ranges::max(truth)) < 0.1);
}

}  // namespace
}  // namespace c4
