#include "arena/players/classical_players.hpp"

#include <functional>
#include <utility>

#include "engine/search/lookahead.hpp"
#include "engine/solver/solver.hpp"

namespace c4 {
namespace {

class SearchPlayer final : public Player {
 public:
  using Search = std::function<MoveScores(const Board&, Exact)>;

  SearchPlayer(int depth, Search search) : depth_(depth), search_(std::move(search)) {}

  void choose(std::span<const Board> boards, std::span<Rng> rngs,
              std::span<Column> moves) const override {
    for (std::size_t i = 0; i < boards.size(); ++i) {
      moves[i] = random_column(top_moves(search_(boards[i], Exact::best)), rngs[i]);
    }
  }

  [[nodiscard]] MoveScores scores(const Board& board) const override {
    return search_(board, Exact::all);
  }
  [[nodiscard]] bool is_slow() const override { return depth_ > 4; }

 private:
  int depth_;
  Search search_;
};

}  // namespace

std::unique_ptr<Player> make_alpha_beta_player(int depth, Heuristic heuristic) {
  return std::make_unique<SearchPlayer>(depth, [=](const Board& board, Exact exact) {
    return alpha_beta(board, depth, heuristic, exact);
  });
}

std::unique_ptr<Player> make_lookahead_player(int depth) {
  return std::make_unique<SearchPlayer>(
      depth, [=](const Board& board, Exact /*exact*/) { return lookahead(board, depth); });
}

std::unique_ptr<Player> make_perfect_player() {
  return std::make_unique<SearchPlayer>(cell_count, [](const Board& board, Exact exact) {
    solver::Solver solver = solver::shared_solver();
    if (exact == Exact::all) {
      return solver.move_scores(board);
    }
    const solver::Solution solution = solver.solve(board);
    return score_each_move(
        board, [&](Column column) { return solution.score - (solution.is_best(column) ? 0 : 1); });
  });
}

}  // namespace c4
