#pragma once

#include "arena/grading/grade.hpp"
#include "arena/matches/match.hpp"

namespace c4 {

/// How many positions measure_habits() asks about.
inline constexpr std::size_t habit_positions = 6000;

/// Of its moves, in one column. A player that also misses most blocks has collapsed.
inline constexpr double collapsed_share = 0.6;

/// What a player does in fixed sets of positions from random games. All are shares from 0 to 1.
struct Habits {
  double takes = 0;   ///< where it can win at once, it does
  double blocks = 0;  ///< where it cannot, and the opponent threatens one cell, it plays there
  std::array<double, column_count> column_use{};
  bool looks_ahead = false;  ///< then the rules, and not what it learned, give its takes and blocks

  [[nodiscard]] Column top_column() const;
  [[nodiscard]] double top_column_share() const { return column_use.at(top_column()); }

  /// Most of its moves go to one column, and it misses most blocks.
  [[nodiscard]] bool is_collapsed() const;
};

struct Diagnosis {
  std::optional<Rating> rating;  ///< on the fixed scale; the first release stored none
  std::optional<int> scale;      ///< the version of that

  Tally against_random;
  Habits habits;
  Grade grade;                ///< on the built-in set
  std::string loss_as_first;  ///< the moves of a game that beats it, if a short hunt found one
  std::string loss_as_second;

  [[nodiscard]] double mistake_rate() const {
    return grade.total().of_all().value_or(MistakeRate{}).rate;
  }
};

Habits measure_habits(const Player& player, Workers& workers);

Diagnosis diagnose(const Player& player, const MatchSettings& matches, Workers& workers);

/// How many games it rates a player by.
int rating_games_for(int match_games);

}  // namespace c4
