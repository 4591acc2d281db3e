#include "arena/grading/graded_set.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>
#include <unordered_set>

#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "engine/notation.hpp"
#include "engine/position_lines.hpp"
#include "engine/solver/solver.hpp"

namespace c4 {
namespace {

MoveScores parse_scores(const Board& board, std::string_view text) {
  std::istringstream line{std::string(text)};
  const std::vector<std::string> words(std::istream_iterator<std::string>(line), {});
  if (words.empty() || (words.size() == 1 && as_number(words[0]))) {
    return {};
  }
  if (words.size() != column_count) {
    throw InputError("expected a score for each of the {} columns, and found {}", column_count,
                     quote(text));
  }
  for (Column column = 0; column < column_count; ++column) {
    if ((lower_case(words[column]) == "x") == board.can_play(column)) {
      throw InputError("column {} is {}full, but its score is {}", column + 1,
                       board.can_play(column) ? "not " : "", quote(words[column]));
    }
  }
  return score_each_move(board, [&](Column column) {
    return parse_whole_number(words[column], -solver::best_score, solver::best_score);
  });
}

/// A file does not name its board, and one for another may still be legal here. The labels of a few
/// easy positions show that.
bool labels_fit(const GradedSet& set) {
  constexpr std::size_t samples = 100;
  solver::Table table(1U << 20U);
  solver::Solver solver(table, solver::opening_book());
  for (std::size_t i = 0; i < set.positions.size(); i += 1 + (set.positions.size() / samples)) {
    const GradedPosition& given = set.positions[i];
    const auto scores = solver.within(
        10'000, [&] { return solver.move_scores(given.board, solver::Precision::outcome); });
    if (given.is_labelled() && scores &&
        GradedPosition::of(given.board, *scores).mistakes != given.mistakes) {
      return false;
    }
  }
  return true;
}

std::optional<Game> play_to(const Player& player, int ply, Rng& rng) {
  Game game;
  const std::array sides{PlayerInGame(player, game), PlayerInGame(player, game)};
  while (game.board().ply() < ply && !game.board().is_over()) {
    game.play(sides.at(game.board().ply() % 2)->move(game.board(), rng));
  }
  const bool usable = !game.board().is_over() && game.board().winning_moves() == 0;
  return usable ? std::optional(game) : std::nullopt;
}

}  // namespace

GradedPosition GradedPosition::of(const Board& board, const MoveScores& scores) {
  const std::optional<double> best = std::ranges::max(scores);
  if (!best) {
    return {.board = board};
  }
  const auto outcome = [](double score) { return std::clamp(score, -1.0, 1.0); };
  std::uint16_t mistakes = 0;
  for (Column column = 0; column < column_count; ++column) {
    mistakes |= outcome(scores.at(column).value_or(*best)) < outcome(*best) ? 1U << column : 0;
  }
  return {.board = board, .mistakes = mistakes};
}

GradedSet parse_graded_set(std::string name, const std::string& text, std::string_view source) {
  GradedSet set{.name = std::move(name)};
  std::istringstream lines(text);
  read_positions(lines, source, [&](const Game& game, std::string_view rest) {
    require_playing(game);
    set.positions.push_back(GradedPosition::of(game.board(), parse_scores(game.board(), rest)));
  });
  if (set.positions.empty()) {
    throw InputError("{} holds no position", source);
  }
  return set;
}

GradedSet read_graded_set(const fs::path& file) {
  GradedSet set =
      parse_graded_set(file.stem().string(), read_file(file, 256U << 20U), file.string());
  if (!is_standard_board && !labels_fit(set)) {
    throw InputError("{}: its scores are not those of the board {}", file.string(),
                     own_board.text());
  }
  return set;
}

void label(GradedSet& set, Workers& workers, const std::function<void(std::size_t)>& labelled) {
  std::vector<std::size_t> wanted;
  for (std::size_t i = 0; i < set.positions.size(); ++i) {
    if (!set.positions[i].is_labelled()) {
      wanted.push_back(i);
    }
  }
  if (wanted.empty()) {
    return;
  }
  solver::Table table(std::size_t{solver::default_table_megabytes} << 20U);
  workers.for_each_batch(wanted.size(), 1, [&](std::size_t i, std::size_t /*length*/) {
    GradedPosition& position = set.positions[wanted[i]];
    solver::Solver solver(table, solver::opening_book());
    const auto scores = solver.within(solver::patience(solver::long_search), [&] {
      return solver.move_scores(position.board, solver::Precision::outcome);
    });
    position = GradedPosition::of(position.board, scores.value_or(MoveScores()));
    if (labelled) {
      labelled(wanted[i]);
    }
  });
}

void sample_positions(const Player& player, std::size_t count, int first_ply, int last_ply, Rng rng,
                      const std::function<void(const Game&)>& found) {
  constexpr int most_tries = 10'000;
  std::unordered_set<Bitboard, Folded> seen;
  while (seen.size() < count) {
    const int ply = first_ply + static_cast<int>(rng.below(last_ply - first_ply + 1));
    std::optional<Game> game;
    for (int tries = 0; !game || !seen.insert(game->board().key()).second; ++tries) {
      if (tries == most_tries) {
        throw InputError(
            "{} gave no new position at ply {}; ask for fewer positions, other plies or a more "
            "random player",
            counted(most_tries, "game"), ply);
      }
      game = play_to(player, ply, rng);
    }
    found(*game);
  }
}

}  // namespace c4
