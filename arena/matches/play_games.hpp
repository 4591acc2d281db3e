#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "arena/players/player.hpp"
#include "base/workers.hpp"
#include "engine/game.hpp"

namespace c4 {

/// The two players of a match or series. Either may have the first move of a game.
enum class Seat : std::uint8_t { a, b };

constexpr Seat other(Seat seat) { return seat == Seat::a ? Seat::b : Seat::a; }

struct SeatedGame {
  Game game;
  Rng rng;
  Seat first = Seat::a;           ///< who has the first player's discs
  bool is_forfeited = false;      ///< by the side to move
  std::vector<Thought> thoughts;  ///< in training, one for each move since the opening

  [[nodiscard]] Seat to_move() const { return game.board().first_to_move() ? first : other(first); }
  [[nodiscard]] bool won_by(Seat seat) const {
    return (is_forfeited || game.board().is_lost()) && to_move() != seat;
  }
};

/// Results for seat A.
struct Tally {
  std::uint64_t wins = 0;
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;

  void add(const SeatedGame& finished) {
    std::uint64_t& not_won = finished.won_by(Seat::b) ? losses : draws;
    ++(finished.won_by(Seat::a) ? wins : not_won);
  }
  Tally& operator+=(const Tally& more) {
    wins += more.wins;
    draws += more.draws;
    losses += more.losses;
    return *this;
  }

  [[nodiscard]] std::uint64_t games() const { return wins + draws + losses; }
  [[nodiscard]] double win_share() const {
    return static_cast<double>(wins) / static_cast<double>(games());
  }
  /// A draw counts half.
  [[nodiscard]] double score() const {
    return static_cast<double>((2 * wins) + draws) / static_cast<double>(2 * games());
  }

  bool operator==(const Tally&) const = default;
};

enum class Thoughts : std::uint8_t { dropped, kept };

/// Plays the games to their ends, all stepping together so that each player gets one batch a ply.
/// A player that follows its game gets them one at a time instead. Self-play, fitness and matches
/// all go through here. The workers may interrupt it at any ply.
void play_games(std::span<SeatedGame> games, const Player& a, const Player& b,
                const Workers& workers, Thoughts thoughts = Thoughts::dropped);

/// The player's move in each position, each with a stream of its own from `streams`. `chosen` is
/// told of each as it comes, on any thread.
std::vector<Column> choose_moves(const Player& player, std::span<const Board> boards, Rng streams,
                                 Workers& workers,
                                 const std::function<void(std::size_t, Column)>& chosen = {});

}  // namespace c4
