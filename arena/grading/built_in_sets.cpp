// The positions that a player is graded on if the user names none.

#include <set>

#include <fmt/ranges.h>

#include "arena/grading/graded_set.hpp"
#include "arena/players/player_spec.hpp"
#include "base/installation.hpp"
#include "engine/notation.hpp"
#include "engine/solver/solver.hpp"

namespace c4::embedded {
std::string_view grading_set();
}

namespace c4 {
namespace {

/// Adds the position and all that can follow it, and gives its outcome for the side to move.
int add_with_sequels(const Board& board, std::vector<std::int8_t>& known, GradedSet& set) {
  if (board.is_over()) {
    return board.is_lost() ? -1 : 0;
  }
  std::int8_t& outcome_plus_two = known[static_cast<std::size_t>(board.key())];
  if (outcome_plus_two == 0) {
    const MoveScores outcomes = score_each_move(
        board, [&](Column column) { return -add_with_sequels(board.after(column), known, set); });
    set.positions.push_back(GradedPosition::of(board, outcomes));
    outcome_plus_two = static_cast<std::int8_t>(std::ranges::max(outcomes).value() + 2);
  }
  return outcome_plus_two - 2;
}

GradedSet sample_of_all() {
  constexpr std::size_t count = 30'000;
  std::vector<GradedPosition> all = all_positions().positions;
  const auto sample = std::span(all).first(std::min(count, all.size()));
  Rng().stream("grading").pick_to_front(all, sample.size());
  return {.name = "built-in", .positions = {sample.begin(), sample.end()}};
}

/// Lines of a grading file for the game's last positions, back to the first that is too hard. They
/// have no win at hand, and a mistake is possible in them, if it is anywhere.
std::vector<std::string> solved_ending(const Game& game, solver::Solver& solver) {
  constexpr std::uint64_t most_nodes = 10'000;
  std::vector<std::string> lines;
  for (int ply = game.board().ply() - 1; ply >= 0; --ply) {
    const Board board = game.up_to(ply).board();
    const auto scores = solver.within(
        most_nodes, [&] { return solver.move_scores(board, solver::Precision::outcome); });
    if (!scores) {
      break;
    }
    std::string line = position_text(game.up_to(ply));
    for (const std::optional<double>& score : *scores) {
      line += score ? fmt::format(" {}", static_cast<int>(*score)) : " x";
    }
    if (!fits_a_line ||
        (board.winning_moves() == 0 && GradedPosition::of(board, *scores).mistakes != 0)) {
      lines.push_back(line);
    }
  }
  return lines;
}

/// The limit is in nodes, on one thread, so that every machine finds the same positions.
std::string positions_within_reach() {
  constexpr int games = 1000;
  const auto player = make_player(built_in_player("minimax:depth=2,blunder=0.1"));
  solver::Table table(32U << 20U);
  solver::Solver solver(table, solver::opening_book());
  Rng rng = Rng().stream("grading");
  std::set<std::string> chosen;
  for (int i = 0; i < games; ++i) {
    Game game;
    while (!game.board().is_over()) {
      const bool is_opening = game.board().ply() < 4;
      game.play(is_opening ? random_move(game.board(), rng) : player->move(game.board(), rng));
    }
    if (const std::vector<std::string> lines = solved_ending(game, solver); !lines.empty()) {
      chosen.insert(lines[rng.below(lines.size())]);
    }
  }
  return fmt::format("{}\n", fmt::join(chosen, "\n"));
}

}  // namespace

GradedSet all_positions() {
  GradedSet set{.name = "all positions"};
  std::vector<std::int8_t> known(has_few_positions ? std::size_t{1} << std::min(board_bits, 25)
                                                   : 0);
  if (has_few_positions) {
    add_with_sequels(Board(), known, set);
  }
  return set;
}

const GradedSet& built_in_set() {
  static const GradedSet set =
      has_few_positions
          ? sample_of_all()
          : parse_graded_set("built-in",
                             is_standard_board
                                 ? std::string(embedded::grading_set())
                                 : kept_with_the_build("grading-set.txt", positions_within_reach),
                             "the built-in set");
  return set;
}

}  // namespace c4
