#pragma once

#include <algorithm>
#include <cstdint>

#include "arena/matches/play_games.hpp"
#include "arena/players/players.hpp"
#include "nn/architecture.hpp"
#include "nn/trainable.hpp"

namespace c4 {

enum class UpdateAfter : std::uint8_t { game, series };
inline constexpr Names<UpdateAfter, 2> update_after_names{{"game", "series"}};

/// Whose moves a member learns from when it plays another member.
enum class LearnFrom : std::uint8_t { own, both };
inline constexpr Names<LearnFrom, 2> learn_from_names{{"own", "both"}};

/// A network past either of these has diverged, though its numbers are still finite. An ordinary
/// learning rate can no longer move such a weight, and the square of such an output overflows.
inline constexpr float largest_weight = 1e5F;
inline constexpr float largest_output = 1e18F;

/// A small board takes the presets' numbers too, and ends an opening before it is full.
inline constexpr int most_random_plies = std::max(cell_count, 42) - 2;

struct OpeningSettings {
  double share = 0.75;  ///< of games that begin with random moves
  int plies = 24;       ///< the most of those

  bool operator==(const OpeningSettings&) const = default;
};

/// A side that leads throws its lead away, so that games stay in positions that are hard to judge.
struct HandicapSettings {
  double lead = 0.5;
  double explore = 0;

  bool operator==(const HandicapSettings&) const = default;
};

/// How one member learns, as factors on the learner's settings. A genetic trainer evolves them.
struct Traits {
  double rate = 1;      ///< at 0 it does not learn at all
  double momentum = 1;  ///< on the number of updates that Adam's mean gradient spans

  [[nodiscard]] bool learns() const { return rate > 0; }
  [[nodiscard]] AdamSettings applied_to(AdamSettings adam) const {
    adam.rate *= rate;
    adam.beta1 = momentum == 1 ? adam.beta1 : std::max(0.0, 1 - ((1 - adam.beta1) / momentum));
    return adam;
  }
};

/// Of a series that only measures. Members play as their models would, but for some random moves.
struct MatchRules {
  int opening_plies = 8;    ///< each game begins with 1 to so many
  double explore_of_a = 0;  ///< the share of its later moves
  double explore_of_b = 0;

  [[nodiscard]] OpeningSettings opening() const { return {.share = 1, .plies = opening_plies}; }
};

/// What several learners share, and all that the kernels read, which get it as plain bytes.
struct LearnerSettings {
  std::string_view kind = "last-move";
  AdamSettings adam;
  double explore = 0.1;
  MoveChoice moves = MoveChoice::sampled;
  UpdateAfter update = UpdateAfter::series;
  int extra_good_moves = 5;
  Loss loss = Loss::complement;
  LearnFrom learn_from = LearnFrom::own;
  double lambda = 0.9;
  double discount = 1;
  OpeningSettings opening;
  HandicapSettings handicap;
  double main_line_explore = 0;

  bool operator==(const LearnerSettings&) const = default;

  [[nodiscard]] Exploration exploration() const {
    return {.share = explore, .lead = handicap.lead, .share_in_lead = handicap.explore};
  }
  [[nodiscard]] LearnerSettings under(MatchRules rules, Seat seat) const {
    LearnerSettings match = *this;
    match.explore = seat == Seat::a ? rules.explore_of_a : rules.explore_of_b;
    match.handicap.explore = match.main_line_explore = 0;
    match.moves = MoveChoice::highest;
    match.opening = rules.opening();
    return match;
  }
  /// Whether its models look one move ahead in matches.
  [[nodiscard]] bool looks_ahead() const { return !heads().policy; }
  [[nodiscard]] Heads heads() const;
};

}  // namespace c4
