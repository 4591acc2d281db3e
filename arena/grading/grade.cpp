#include "arena/grading/grade.hpp"

#include <algorithm>
#include <cmath>

#include "arena/matches/play_games.hpp"
#include "arena/ratings/elo.hpp"
#include "base/lists.hpp"

namespace c4 {
namespace {

std::optional<MistakeRate> rate_among(const Mistakes& mistakes, std::uint64_t positions) {
  if (positions == 0) {
    return std::nullopt;
  }
  const auto n = static_cast<double>(positions);
  const double rate = static_cast<double>(mistakes.made) / n;
  // The sum is of whole numbers over numbers of moves, so this takes away only its rounding.
  constexpr double common_multiple = 2520;
  const double expected =
      std::round(mistakes.expected_of_random * common_multiple) / common_multiple;
  const double pull = deviations_95 * deviations_95 / n;
  const double centre = (rate + (pull / 2)) / (1 + pull);
  const double margin = std::sqrt(pull * ((rate * (1 - rate)) + (pull / 4))) / (1 + pull);
  return MistakeRate{.rate = rate,
                     .low = std::clamp(centre - margin, 0.0, rate),
                     .high = std::clamp(centre + margin, rate, 1.0),
                     .random = expected / n};
}

Mistakes judge(const GradedPosition& position, Column move) {
  if (!position.is_labelled()) {
    return {};
  }
  const double mistaken_moves = std::popcount(*position.mistakes);
  const bool is_mistake = move == forfeit || position.is_mistake(move);
  return {.positions = 1,
          .possible = is_mistake || mistaken_moves > 0 ? 1U : 0U,
          .made = is_mistake ? 1U : 0U,
          .expected_of_random = mistaken_moves / std::popcount(position.board.playable())};
}

}  // namespace

std::optional<MistakeRate> Mistakes::of_all() const { return rate_among(*this, positions); }

std::optional<MistakeRate> Mistakes::where_possible() const { return rate_among(*this, possible); }

Mistakes& Mistakes::operator+=(const Mistakes& more) {
  positions += more.positions;
  possible += more.possible;
  made += more.made;
  expected_of_random += more.expected_of_random;
  return *this;
}

Mistakes Grade::total() const {
  Mistakes sum;
  for (const Mistakes& stage : stages) {
    sum += stage;
  }
  return sum;
}

Grade& Grade::operator+=(const Grade& more) {
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    stages.at(stage) += more.stages.at(stage);
  }
  return *this;
}

Grade grade(const Player& player, GradedSet set, std::uint64_t seed, Workers& workers,
            const std::function<void(const Grade&)>& graded) {
  const auto grade_of = [&](std::size_t i, Column move) {
    const GradedPosition& position = set.positions[i];
    Grade one;
    one.stages.at(std::max(0, position.board.ply() - 1) * 3 / cell_count) = judge(position, move);
    return one;
  };
  const auto tell = [&](std::size_t i, Column move) {
    if (graded && set.positions[i].is_labelled()) {
      graded(grade_of(i, move));
    }
  };
  const std::vector<Board> boards = mapped(set.positions, &GradedPosition::board);
  const std::vector<Column> moves = choose_moves(player, boards, Rng(seed), workers, tell);
  label(set, workers, [&](std::size_t i) { tell(i, moves[i]); });
  Grade result;
  for (std::size_t i = 0; i < boards.size(); ++i) {
    result += grade_of(i, moves[i]);
  }
  return result;
}

}  // namespace c4
