#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "arena/matches/play_games.hpp"
#include "train/learners/learner_settings.hpp"

/// How training games begin, and what finished ones teach. The host's learners and the kernels both
/// follow these rules, so they allocate nothing.
namespace c4 {

/// With the stated chance, some random moves that do not lose at once.
inline Game random_opening(const OpeningSettings& settings, Rng rng) {
  Game game;
  for (auto plies = rng.uniform() < settings.share ? 1 + rng.below(settings.plies) : 0;
       plies > 0 && game.board().safe_moves() != 0 && game.board().ply() < cell_count - 2;
       --plies) {
    game.play(random_column(game.board().safe_moves(), rng));
  }
  return game;
}

/// The chance in each game of a series, by the game's number.
class SeriesLuck {
 public:
  /// The opener is drawn, so that the extra first move of an odd series favours nobody.
  SeriesLuck(Rng rng, bool is_self_play)
      : opener_(rng.below(2) == 0 ? Seat::a : Seat::b),
        games_per_opening_(is_self_play ? 1 : 2),
        moves_(rng),
        openings_(rng.stream("openings")) {}

  [[nodiscard]] Seat first(std::size_t game) const {
    return game % 2 == 0 ? opener_ : other(opener_);
  }
  [[nodiscard]] Rng moves(std::size_t game) const { return moves_.stream(game); }
  /// Two members play each opening from both sides, so that its luck cancels out.
  [[nodiscard]] Rng opening(std::size_t game) const {
    return openings_.stream(game / games_per_opening_);
  }

 private:
  Seat opener_;
  unsigned games_per_opening_;
  Rng moves_;
  Rng openings_;
};

/// The cells that were left when a game ended: above 0 if seat A won, and below if it lost.
inline int margin_of(const Board& end, Seat loser) {
  return (cell_count - end.ply()) * (loser == Seat::b ? 1 : -1);
}

struct Label {
  int ply = 0;  ///< the index of the move in the game
  bool good = true;

  bool operator==(const Label&) const = default;
};

/// The last-move rule. The winner's last move is good, and so are `extra_good_moves` of its others,
/// picked at random. The loser's last move is bad. A draw has no labels.
template <class Visit>
void for_each_label(const Board& end, int extra_good_moves, Rng rng, Visit visit) {
  if (!end.is_lost()) {
    return;
  }
  const int last = end.ply() - 1;
  const int earlier = last / 2;
  const int picked = std::min(extra_good_moves, earlier);
  std::array<std::uint8_t, (cell_count + 1) / 2> plies{};
  for (int i = 0; i < earlier; ++i) {
    plies[i] = last - (2 * (i + 1));
  }
  rng.pick_to_front(std::span(plies).first(earlier), picked);
  for (int i = 0; i < picked; ++i) {
    visit(Label{.ply = plies[i], .good = true});
  }
  visit(Label{.ply = last, .good = true});
  visit(Label{.ply = last - 1, .good = false});
}

/// The lambda-return, worked out from a game's end towards its start.
class LambdaReturn {
 public:
  LambdaReturn(const Board& end, double lambda, double discount)
      : lambda_(static_cast<float>(lambda)),
        discount_(static_cast<float>(discount)),
        value_(end.is_lost() ? -1 : 0) {}

  /// That of the position before: the mover's own estimate, blended with the return of the position
  /// after it. The weight of the latter is lambda, or 0 after a random move. The blend is then
  /// discounted.
  float step_back(float estimate, bool moved_at_random) {
    const float weight = moved_at_random ? 0 : lambda_;
    value_ = discount_ * (((1 - weight) * estimate) - (weight * value_));
    return value_;
  }

 private:
  float lambda_;
  float discount_;
  float value_;
};

/// Its draws say which of a finished game's positions `td` learns in mirror image, last first.
constexpr Rng mirror_luck(Rng of_game) {
  constexpr std::string_view name = "mirror";  // a card has no strlen
  return of_game.stream(name);
}

/// The rules settle the last two positions of a won game, so a value network is never asked.
constexpr bool needs_a_value(int ply, const Board& end) {
  return !end.is_lost() || ply + 2 < end.ply();
}

}  // namespace c4
