#include "arena/grading/diagnosis.hpp"

#include <algorithm>
#include <vector>

#include "arena/exploits/hunt.hpp"
#include "arena/players/players.hpp"
#include "arena/ratings/scale.hpp"
#include "engine/notation.hpp"

namespace c4 {
namespace {

constexpr std::size_t probe_size = habit_positions / 3;

/// The cells that count as the right answer in a position; none if it does not pose the question.
using Question = Bitboard (*)(const Board&);

Bitboard any_move(const Board& board) { return board.playable(); }

Bitboard winning_move(const Board& board) { return board.winning_moves(); }

Bitboard only_block(const Board& board) {
  const Bitboard threats = board.their_threats() & board.playable();
  return board.winning_moves() == 0 && std::has_single_bit(threats) ? threats : 0;
}

/// Positions that pose the question, each from a random game of its own. A board with no room for a
/// line has none.
std::vector<Board> probe_positions(Question question) {
  if (question != any_move && !fits_a_line) {
    return {};
  }
  Rng rng = Rng().stream("habits");
  std::vector<Board> probes;
  while (probes.size() < probe_size) {
    std::vector<Board> candidates;
    for (Board board; !board.is_over(); board = board.after(random_move(board, rng))) {
      if (question(board) != 0) {
        candidates.push_back(board);
      }
    }
    if (!candidates.empty()) {
      probes.push_back(candidates[rng.below(candidates.size())]);
    }
  }
  return probes;
}

double share_right(const Player& player, Question question, Workers& workers) {
  const std::vector<Board> probes = probe_positions(question);
  const std::vector<Column> moves = choose_moves(player, probes, Rng(), workers);
  double right = 0;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    right += moves[i] != forfeit && (question(probes[i]) & column_cells(moves[i])) != 0 ? 1 : 0;
  }
  return probes.empty() ? 1 : right / probe_size;
}

std::string loss_as(Side side, const Player& player, Workers& workers) {
  constexpr std::uint64_t positions = 30'000;
  const std::optional<Game> game = game_that_beats(player, side, positions, workers);
  return game ? position_text(*game) : "";
}

}  // namespace

Column Habits::top_column() const {
  return static_cast<Column>(std::ranges::max_element(column_use) - column_use.begin());
}

bool Habits::is_collapsed() const {
  return top_column_share() >= collapsed_share && blocks < 1.0 / 3;
}

Habits measure_habits(const Player& player, Workers& workers) {
  Habits habits{.takes = share_right(player, winning_move, workers),
                .blocks = share_right(player, only_block, workers),
                .looks_ahead = player.looks_ahead()};
  const std::vector<Column> moves = choose_moves(player, probe_positions(any_move), Rng(), workers);
  for (Column column = 0; column < column_count; ++column) {
    habits.column_use.at(column) =
        static_cast<double>(std::ranges::count(moves, column)) / probe_size;
  }
  return habits;
}

int rating_games_for(int match_games) {
  return std::clamp(2 * match_games, 200, default_rating_games);
}

Diagnosis diagnose(const Player& player, const MatchSettings& matches, Workers& workers) {
  return {.rating = measure_rating(player, rating_games_for(matches.games), matches.seed, workers),
          .scale = scale_version,
          .against_random = play_match(player, RandomPlayer(), matches, workers).all,
          .habits = measure_habits(player, workers),
          .grade = grade(player, built_in_set(), matches.seed, workers),
          .loss_as_first = loss_as(Side::first, player, workers),
          .loss_as_second = loss_as(Side::second, player, workers)};
}

}  // namespace c4
