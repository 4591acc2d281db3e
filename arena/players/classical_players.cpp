#include <functional>
#include <utility>

#include "arena/players/player_spec.hpp"
#include "engine/history.hpp"
#include "engine/notation.hpp"
#include "engine/search/classical.hpp"
#include "engine/solver/solver.hpp"

namespace c4 {
namespace {

constexpr int deepest_search = std::max(cell_count, 42);

/// Plays its highest score, with ties at random.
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

std::unique_ptr<Player> make_alpha_beta_player(int depth, Heuristic heuristic) {
  return std::make_unique<SearchPlayer>(depth, [=](const Board& board, Exact exact) {
    return alpha_beta(board, depth, heuristic, exact);
  });
}

std::unique_ptr<Player> make_lookahead_player(const PlayerSpec& spec) {
  const int depth = spec.level;
  return std::make_unique<SearchPlayer>(
      depth, [=](const Board& board, Exact /*exact*/) { return lookahead(board, depth); });
}

/// Throws InputError if the position is too hard, since a guess would not be perfect.
auto solved(const Board& board, auto ask) {
  solver::Solver solver = solver::shared_solver();
  const auto answer =
      solver.within(solver::patience(solver::long_search), [&] { return ask(solver); });
  if (!answer) {
    throw InputError("on {}, the position {} is too hard for perfect play; `solve` has no limit",
                     own_board.text(), position_text(game_behind(board)));
  }
  return *answer;
}

/// Wins soonest and loses latest.
class PerfectPlayer final : public Player {
 public:
  void choose(std::span<const Board> boards, std::span<Rng> rngs,
              std::span<Column> moves) const override {
    for (std::size_t i = 0; i < boards.size(); ++i) {
      moves[i] = solved(boards[i], [&](solver::Solver& solver) {
        return solver.draw_best_move(boards[i], rngs[i]);
      });
    }
  }

  [[nodiscard]] MoveScores scores(const Board& board) const override {
    return solved(board, [&](solver::Solver& solver) { return solver.move_scores(board); });
  }
  [[nodiscard]] bool is_slow() const override { return true; }
};

}  // namespace

extern PlayerKind minimax_player() {
  const auto& words = heuristic_names.words;
  return {
      .name = "minimax",
      .level = PlayerLevel{.name = "depth", .usual = 8, .least = 1, .most = deepest_search},
      .options = {{.name = "heuristic", .usual = "windows", .words = {words.begin(), words.end()}}},
      .make =
          [](const PlayerSpec& spec) {
            return make_alpha_beta_player(spec.level,
                                          *heuristic_names.find(spec.options.at("heuristic")));
          },
      .is_proof = [](const PlayerSpec&, double score) { return std::abs(score) >= win_bonus; }};
}

extern PlayerKind negamax_player() {
  return {.name = "negamax",
          .level = PlayerLevel{.name = "depth", .usual = 11, .least = 1, .most = deepest_search},
          .make =
              [](const PlayerSpec& spec) {
                return make_alpha_beta_player(spec.level, Heuristic::none);
              },
          .is_proof = [](const PlayerSpec&, double score) { return score != 0; }};
}

extern PlayerKind lookahead_player() {
  return {.name = "lookahead",
          .level = PlayerLevel{.name = "depth", .usual = 4, .most = max_lookahead_depth},
          .make = make_lookahead_player};
}

extern PlayerKind perfect_player() {
  return {.name = "perfect",
          .make = [](const PlayerSpec&) -> std::unique_ptr<Player> {
            return std::make_unique<PerfectPlayer>();
          },
          .is_proof = [](const PlayerSpec&, double) { return true; }};
}

}  // namespace c4
