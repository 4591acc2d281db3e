#include "train/hardening/strategy.hpp"

#include <limits>
#include <mutex>
#include <set>

#include "base/input_error.hpp"
#include "base/lists.hpp"
#include "base/parallel_sort.hpp"
#include "base/text.hpp"
#include "engine/search/one_ahead.hpp"

namespace c4 {
namespace {

constexpr float endless = std::numeric_limits<float>::infinity();
constexpr std::size_t most_in_a_level = 100'000'000;
/// Below this logit the solver checks a move. A mistake that passes is caught further on.
constexpr float doubtful = 1;

MoveKey entry_of(const Board& board) { return MoveKey{board.key()} << column_count; }
Board board_of(MoveKey entry) { return Board::from_key(entry >> column_count); }

void set_move_logits(const TableEditor& network, std::span<const Board> boards,
                     std::span<ColumnScores> all) {
  std::vector<Board> children;
  std::vector<float*> places;
  for (std::size_t i = 0; i < boards.size(); ++i) {
    score_by_the_rules(boards[i], all[i], [&](Column column, const Board& child) {
      all[i][column] = doubtful;
      if (!std::has_single_bit(boards[i].safe_moves())) {
        children.push_back(child);
        places.push_back(&all[i][column]);
      }
    });
    for (float& score : all[i]) {
      score = std::abs(score) >= surely_wins ? score * endless : score;
    }
  }
  std::vector<float> logits(children.size());
  network.logits(children, logits);
  for (std::size_t i = 0; i < logits.size(); ++i) {
    *places[i] = -logits[i];
  }
}

/// What some positions of a level lead to.
struct Sequel {
  std::vector<MoveKey> entries;
  std::vector<Move> failures;  // after which the game is not won

  void follow(const Move& move, float logit, solver::Solver& solver) {
    const Board next = move.after();
    if (logit == endless) {
      return;
    }
    // The last reply fills the board.
    if ((logit < doubtful || next.ply() >= cell_count - 1) && !keeps_the_win(solver, move)) {
      failures.push_back(move);
      return;
    }
    for_each_column(next.safe_moves(),
                    [&](Column reply) { entries.push_back(entry_of(next.after(reply))); });
  }
};

/// Also marks the moves in the entries.
Sequel play_on(const TableEditor& network, std::span<MoveKey> entries, solver::Solver& solver) {
  const std::vector<Board> boards = mapped(entries, board_of);
  std::vector<ColumnScores> logits(boards.size());
  set_move_logits(network, boards, logits);
  Sequel sequel;
  for (std::size_t i = 0; i < boards.size(); ++i) {
    const float top = std::ranges::max(logits[i]);
    for_each_column(sensible_moves(boards[i]), [&](Column column) {
      if (logits[i][column] >= top - close_call) {
        entries[i] |= 1U << column;
        sequel.follow({boards[i], column}, logits[i][column], solver);
      }
    });
  }
  return sequel;
}

/// The boards from which one move leads here.
void for_each_take_back(const Board& board, auto visit) {
  const Bitboard tops = board.theirs() & ~(board.taken() >> 1U);
  for (Bitboard rest = tops; rest != 0; rest &= rest - 1) {
    const Bitboard disc = rest & -rest;
    visit(Move{Board::from_key((board.theirs() ^ disc) + (board.taken() ^ disc)),
               first_column(disc)});
  }
}

}  // namespace

ColumnScores move_logits(const TableEditor& network, const Board& board) {
  ColumnScores logits{};
  set_move_logits(network, {&board, 1}, {&logits, 1});
  return logits;
}

bool keeps_the_win(solver::Solver& solver, const Move& move) {
  return solver.score(move.after(), solver::Precision::outcome) < 0;
}

Strategy::Strategy(const TableEditor& network, std::span<const Board> starts,
                   solver::Solver& solver, Workers& workers, const Progress& progress) {
  constexpr std::size_t batch = 256;
  std::vector<Move> failures;
  std::mutex mutex;
  for (const Board& start : starts) {
    levels_.at(start.ply()).push_back(entry_of(start));
  }
  for (int ply = 0; ply < cell_count; ++ply) {
    Level& level = levels_.at(ply);
    if (level.empty()) {
      continue;
    }
    sort_with(workers, std::span(level));
    level.erase(std::ranges::unique(level).begin(), level.end());
    level.shrink_to_fit();
    progress(ply, size());
    Level& next = levels_.at(std::min(ply + 2, cell_count));
    workers.for_each_batch(level.size(), batch, [&](std::size_t at, std::size_t count) {
      const Sequel sequel = play_on(network, std::span(level).subspan(at, count), solver);
      const std::scoped_lock lock(mutex);
      append(next, sequel.entries);
      append(failures, sequel.failures);
      if (next.size() > most_in_a_level) {
        throw InputError("its games reach more than the limit of {} positions with {} discs",
                         with_commas(most_in_a_level), ply + 2);
      }
    });
  }

  // A failure is the mistake itself, or comes after one.
  std::set<MoveKey> seen;
  while (!failures.empty()) {
    workers.check_interruption();
    const Move move = failures.back();
    failures.pop_back();
    if (!seen.insert(move.key()).second) {
      continue;
    }
    if (solver.score(move.board, solver::Precision::outcome) > 0) {
      mistakes_.push_back(move);
    } else {
      append(failures, ways_to(move.board));
    }
  }
  std::ranges::sort(mistakes_, {}, &Move::key);
}

std::size_t Strategy::size() const {
  std::size_t sum = 0;
  for (const Level& level : levels_) {
    sum += level.size();
  }
  return sum;
}

std::vector<Board> Strategy::positions(std::size_t stride, int last_ply) const {
  std::vector<Board> boards;
  for (const Level& level : std::span(levels_).first(std::min(last_ply, cell_count) + 1)) {
    for (std::size_t i = 0; i < level.size(); i += stride) {
      boards.push_back(board_of(level[i]));
    }
  }
  return boards;
}

const MoveKey* Strategy::find(const Board& board) const {
  const Level& level = levels_.at(board.ply());
  const auto entry = std::ranges::lower_bound(level, entry_of(board));
  return entry != level.end() && *entry >> column_count == board.key() ? &*entry : nullptr;
}

Bitboard Strategy::moves(const Board& board) const {
  const MoveKey* entry = find(board);
  Bitboard cells = 0;
  for (Column column = 0; entry != nullptr && column < column_count; ++column) {
    cells |= ((*entry >> column) & 1U) != 0 ? cell_at(column, 0) : 0;
  }
  return cells;
}

bool Strategy::covers(const Move& move) const {
  bool all = true;
  for_each_column(move.after().safe_moves(),
                  [&](Column reply) { all = all && find(move.after().after(reply)) != nullptr; });
  return all;
}

std::vector<Move> Strategy::ways_to(const Board& board) const {
  std::vector<Move> ways;
  for_each_take_back(board, [&](const Move& reply) {
    for_each_take_back(reply.board, [&](const Move& move) {
      if ((moves(move.board) & column_cells(move.column)) != 0) {
        ways.push_back(move);
      }
    });
  });
  return ways;
}

}  // namespace c4
