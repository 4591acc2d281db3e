// Holds one board's engine to plain versions, which use arrays and no bit tricks. It is compiled
// for that board, without the rest of the lab. Usage: engine_check rules|solver|plies|solve COUNT

#include <cstdlib>
#include <map>
#include <string>

#include <fmt/format.h>

#include "engine/perft.hpp"
#include "engine/search/heuristics.hpp"
#include "engine/softmax.hpp"
#include "engine/solver/solver.hpp"

namespace c4::embedded {
std::string_view opening_book() { return {}; }  // NOLINT(misc-use-internal-linkage): book.cpp
}  // namespace c4::embedded

namespace c4 {
namespace {

void require(bool holds, std::string_view what) {
  if (!holds) {
    throw std::logic_error(fmt::format("on {}: {}", own_board.text(), what));
  }
}

constexpr std::array<std::pair<int, int>, 4> directions{{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};

struct Plain {
  std::array<std::array<int, row_count>, column_count> discs{};  // 0, or the player: 1 or 2
  std::array<int, column_count> heights{};
  int ply = 0;

  [[nodiscard]] int mover() const { return 1 + (ply % 2); }

  /// -1 off the board.
  [[nodiscard]] int at(int column, int row) const {
    const bool is_on = column >= 0 && column < column_count && row >= 0 && row < row_count;
    return is_on ? discs[column][row] : -1;
  }

  [[nodiscard]] bool would_win(int player, int column, int row) const {
    return std::ranges::any_of(directions, [&](auto way) {
      int run = 1;
      for (const int sign : {1, -1}) {
        for (int n = sign; at(column + (n * way.first), row + (n * way.second)) == player;
             n += sign) {
          ++run;
        }
      }
      return run >= line_length;
    });
  }

  [[nodiscard]] Plain after(int column) const {
    Plain next = *this;
    next.discs[column][next.heights[column]++] = mover();
    ++next.ply;
    return next;
  }

  /// The player's discs in the lines that hold none of the other's.
  [[nodiscard]] int open_discs(int player) const {
    int sum = 0;
    for (int cell = 0; cell < cell_count; ++cell) {
      for (const auto& [right, up] : directions) {
        int own = 0;
        int empty = 0;
        for (int n = 0; n < line_length; ++n) {
          const int disc =
              at((cell % column_count) + (n * right), (cell / column_count) + (n * up));
          own += disc == player ? 1 : 0;
          empty += disc == 0 ? 1 : 0;
        }
        sum += own + empty == line_length ? own : 0;
      }
    }
    return sum;
  }

  [[nodiscard]] int minimax() const {
    int best = ply == cell_count ? 0 : -cell_count;
    for (int column = 0; column < column_count; ++column) {
      if (heights[column] < row_count && would_win(mover(), column, heights[column])) {
        return (cell_count + 1 - ply) / 2;
      }
    }
    for (int column = 0; column < column_count; ++column) {
      best = heights[column] < row_count ? std::max(best, -after(column).minimax()) : best;
    }
    return best;
  }
};

void compare_cells(const Board& board, const Plain& plain) {
  const Board image = board.mirror_image();
  for (int cell = 0; cell < cell_count; ++cell) {
    const int column = cell % column_count;
    const int row = cell / column_count;
    const auto has = [&](Bitboard cells) { return (cells & cell_at(column, row)) != 0; };
    const auto threatens = [&](int player) {
      return plain.at(column, row) == 0 && plain.would_win(player, column, row);
    };
    require(has(board.mine()) == (plain.at(column, row) == plain.mover()), "a disc differs");
    require(has(image.taken()) == (plain.at(column_count - 1 - column, row) != 0),
            "a mirror image differs");
    require(has(board.my_threats()) == threatens(plain.mover()), "a threat differs");
    require(
        has(threats_of(board.theirs(), all_cells ^ board.taken())) == threatens(3 - plain.mover()),
        "an opponent's threat differs");
  }
  require(windows_heuristic(board.mine(), board.theirs()) ==
              plain.open_discs(plain.mover()) - plain.open_discs(3 - plain.mover()),
          "the heuristic differs");
  const ColumnScores shares = softmax({}, board.playable());
  for (Column column = 0; column < column_count; ++column) {
    require((shares[column] > 0) == (plain.heights[column] < row_count),
            "the softmax has other moves");
  }
}

/// Every second game avoids wins where it can, and so goes on to the top of the board.
Column next_move(const Board& board, bool is_long, Rng& rng) {
  const Bitboard quiet = board.safe_moves() & ~board.winning_moves();
  return random_column(is_long && quiet != 0 ? quiet : board.playable(), rng);
}

void check_rules(int games) {
  Rng rng(1);
  for (int game = 0; game < games; ++game) {
    Board board;
    for (Plain plain; !board.is_over();) {
      for (Column column = 0; column < column_count; ++column) {
        require(board.can_play(column) == (plain.heights[column] < row_count),
                "a legal move differs");
      }
      require(Board::from_key(board.key()) == board, "a key does not give its board back");
      if (rng.below(16) == 0) {
        compare_cells(board, plain);
      }
      const Column move = next_move(board, game % 2 == 0, rng);
      const bool wins = plain.would_win(plain.mover(), move, plain.heights[move]);
      board = board.after(move);
      plain = plain.after(move);
      require(board.is_lost() == wins, "a win differs");
      require(board.is_over() == (wins || plain.ply == cell_count), "the end differs");
    }
  }
}

/// Games on a large board with short lines seldom last so long. Their last positions must do then,
/// in which a win is near.
void check_solver(int positions) {
  solver::Table table(1U << 20U);
  const solver::Book no_book;
  solver::Solver solver(table, no_book);
  Rng rng(2);
  for (int i = 0; i < positions; ++i) {
    const int wanted = cell_count - 6 - (i % 7);
    Board board;
    Plain plain;
    while (plain.ply < wanted) {
      // It fills the board for as long as any move makes no line, whatever threats there are.
      const Bitboard quiet = board.playable() & ~board.winning_moves();
      const Bitboard careful = quiet & board.safe_moves();
      if (quiet == 0) {
        break;
      }
      const Column move = random_column(careful != 0 ? careful : quiet, rng);
      board = board.after(move);
      plain = plain.after(move);
    }
    require(solver.score(board) == plain.minimax(), "the solver's score differs");
  }
}

void print_plies(int last) {
  std::vector<Bitboard> keys(1);
  for (int ply = 0; ply < last; ++ply) {
    keys = next_ply(keys);
    fmt::print("{}\n", keys.size());
  }
}

/// The winner of the empty board, and the ply on which a perfect game ends.
void print_solution(int megabytes) {
  solver::Table table(static_cast<std::size_t>(megabytes) << 20U);
  const solver::Book no_book;
  const int score = solver::Solver(table, no_book).score(Board());
  int end = score > 0 ? 1 : 2;
  while (score != 0 && solver::win_with(end) > std::abs(score)) {
    end += 2;
  }
  const char* const winner = score > 0 ? "first" : "second";
  fmt::print("{} {}\n", score == 0 ? "draw" : winner, score == 0 ? cell_count : end);
}

}  // namespace
}  // namespace c4

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)(int)> checks{{"rules", c4::check_rules},
                                                    {"solver", c4::check_solver},
                                                    {"plies", c4::print_plies},
                                                    {"solve", c4::print_solution}};
  for (int i = 1; i + 1 < argc; i += 2) {
    checks.at(argv[i])(std::stoi(argv[i + 1]));
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
