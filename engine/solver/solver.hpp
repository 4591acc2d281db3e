#pragma once

#include <atomic>
#include <cstdint>

#include "base/workers.hpp"
#include "engine/evaluator.hpp"
#include "engine/move_scores.hpp"
#include "engine/random.hpp"
#include "engine/solver/book.hpp"
#include "engine/solver/table.hpp"

namespace c4::solver {

/// Less in a browser, whose 32-bit memory may be a phone's.
inline constexpr int default_table_megabytes = sizeof(void*) == 4 ? 64 : 256;

/// Whether any position takes seconds at most. The standard board has its book for that, and with
/// three in a row every game is short.
inline constexpr bool is_solvable = is_standard_board || cell_count <= 36 || line_length == 3;

/// In nodes: about a second, and about ten.
inline constexpr std::uint64_t short_search = 10'000'000;
inline constexpr std::uint64_t long_search = 100'000'000;
inline constexpr std::uint64_t no_limit = ~std::uint64_t{0} / 2;

/// The nodes after which a search gives up, if its caller has other work to go on with.
constexpr std::uint64_t patience(std::uint64_t nodes) { return is_solvable ? no_limit : nodes; }

/// Exact scores, or only their signs, which is several times faster.
enum class Precision : std::uint8_t { score, outcome };

/// Answers questions about positions that are not over. Solvers on several threads may share a
/// table. With `workers`, one solver's threads work on each question together.
class Solver {
 public:
  Solver(Table& table, const Book& book, Workers* workers = nullptr)
      : table_(table), book_(book), workers_(workers) {}

  /// A strong network's values then help to order the moves of the opening. They change how long
  /// an answer takes, and never the answer.
  void guide_by(const Evaluator& network) { guide_ = &network; }

  int score(const Board& board, Precision precision = Precision::score);
  MoveScores move_scores(const Board& board, Precision precision = Precision::score);

  /// Cheaper than the scores of all moves.
  Solution solve(const Board& board);

  /// Cheaper still. Each best move is as likely as the others.
  Column draw_best_move(const Board& board, Rng& rng);

  /// What `ask()` gives, unless its questions to this solver take more than about so many nodes.
  /// From then on they get answers at once, which mean nothing.
  template <class Ask>
  auto within(std::uint64_t nodes, Ask ask) -> std::optional<decltype(ask())> {
    last_node_ = nodes_ + nodes;
    auto answer = ask();
    const bool gave_up = nodes_ > std::exchange(last_node_, no_limit);
    return gave_up ? std::nullopt : std::make_optional(std::move(answer));
  }

  /// Positions searched so far, forced moves included.
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

 private:
  Range probe(const Board& board, int target);
  bool keeps_score(const Board& board, Column column, int score);

  Table& table_;
  const Book& book_;
  Workers* workers_;
  const Evaluator* guide_ = nullptr;
  std::atomic<std::uint64_t> nodes_ = 0;
  std::uint64_t last_node_ = no_limit;
};

/// With the opening book, and one table for the whole program, however many players use it.
Solver shared_solver();

}  // namespace c4::solver
