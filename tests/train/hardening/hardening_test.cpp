#include "train/hardening/hardening.hpp"

#include <cmath>

#include "arena/exploits/hunt.hpp"
#include "arena/players/player_spec.hpp"
#include "arena/players/players.hpp"
#include "tests/support/helpers.hpp"
#include "train/hardening/softener.hpp"

namespace c4 {
namespace {

std::vector<float> values_of(const Model& model, const std::vector<Board>& boards) {
  std::vector<Evaluation> answers(boards.size());
  make_evaluator(model)->evaluate(boards, answers);
  return mapped(answers, &Evaluation::value);
}

HuntResult result_from(const Game& start, const Model& model) {
  const auto player = make_model_player(model);
  Hunt hunt(*player, HuntState::at(start, Side::first), 64U << 20U);
  while (hunt.result() == HuntResult::unknown) {
    hunt.step(one_thread());
  }
  return hunt.result();
}

TEST(Softener, KeepsDoubtfulValuesAndTheOrderOfSureOnes) {
  const Model& plain = *built_in_model("gauge");
  const Model soft = with_softener(plain);
  EXPECT_EQ(decode_model(encode_model(soft)), soft);
  EXPECT_TRUE(without_softener(soft) == plain);
  EXPECT_TRUE(without_softener(plain) == plain);

  const std::vector<Board> boards = random_boards(2000, Rng(1));
  const std::vector<float> after = values_of(soft, boards);
  std::vector<float> logits(boards.size());
  TableEditor(plain).logits(boards, logits);
  EXPECT_GT(std::ranges::max(logits), 5);
  for (std::size_t i = 1; i < boards.size(); ++i) {
    if (std::abs(logits[i]) < 3) {
      EXPECT_NEAR(after[i], std::tanh(logits[i]), 1e-6);
    }
    if (logits[i] > logits[i - 1] + close_call) {
      EXPECT_GT(after[i], after[i - 1]);
    }
  }
}

TEST(TableEditor, MovesOneGapAndLittleElse) {
  TableEditor editor(*built_in_model("gauge"));
  const std::vector<Board> boards = random_boards(5000, Rng(1));
  editor.spare(boards);
  const auto logits = [&](std::span<const Board> asked) {
    std::vector<float> all(asked.size());
    editor.logits(asked, all);
    return all;
  };
  const std::array pair{board_of("4444453333555561"), board_of("4444453333555567")};
  const std::vector<float> gap = logits(pair);
  const std::vector<float> others = logits(boards);
  editor.separate(pair[0], pair[1], 0.1F);
  EXPECT_NEAR(logits(pair)[1] - logits(pair)[0], gap[1] - gap[0] + 0.1, 0.02);
  const std::vector<float> changed = logits(boards);
  double drift = 0;
  for (std::size_t i = 0; i < boards.size(); ++i) {
    drift += std::abs(changed[i] - others[i]) / static_cast<double>(boards.size());
  }
  EXPECT_LT(drift, 0.001);
}

TEST(Hardening, EndsWithAModelThatAHuntProves) {
  const Game start = parse_position("4444453333");
  const Model& gauge = *built_in_model("gauge");
  ASSERT_NE(result_from(start, gauge), HuntResult::proved);

  solver::Solver solver = solver::shared_solver();
  Hardening hardening(gauge, start.board(), solver);
  Workers threads(2);
  const auto mistakes = [&] { return hardening.examine(threads, [](auto...) {}).mistakes(); };
  std::vector<Move> left = mistakes();
  ASSERT_FALSE(left.empty());
  for (const Move& move : left) {
    EXPECT_GT(solver.score(move.board), 0);
    EXPECT_GE(solver.score(move.after()), 0);
  }
  for (int round = 0; round < 40 && !left.empty(); ++round) {
    hardening.correct(threads);
    left = mistakes();
  }
  EXPECT_TRUE(left.empty());
  EXPECT_EQ(result_from(start, hardening.model()), HuntResult::proved);
}

}  // namespace
}  // namespace c4
