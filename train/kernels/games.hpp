#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "train/kernels/numbers.hpp"
#include "train/populations/entrant.hpp"

/// The kernels that play, with one game to a thread.
///
/// Networks read positions and write sums as [row, place], with a row for each entrant. In
/// self-play a series has one row. Otherwise it has two, and at each step a game is in the row of
/// its mover. Games 2p and 2p + 1 have the same opening and opposite movers, so they share place p.
namespace c4::kernels {

/// A place where there is nothing to ask is empty, so that a batch's shape never changes.
using Position = std::optional<Board>;

struct GameInPlay {
  Game game;
  Rng rng;
  Seat first = Seat::a;  ///< who has the first player's discs
  std::uint8_t opening_plies = 0;
  std::uint16_t evaluations = 0;
  Unsigned<cell_count> random_plies = 0;   ///< for `td`, as bits
  std::array<float, cell_count> values{};  ///< for `td`: the mover's estimate at each ply

  [[nodiscard]] Seat mover_at(int ply) const { return ply % 2 == 0 ? first : other(first); }
};

/// Games `from` to `from + count` of each series of a round.
struct Batch {
  const Entrant* entrants = nullptr;
  GameInPlay* games = nullptr;  ///< [series, series_games]
  int most_good_moves = 0;      ///< of any entrant, besides the last
  bool is_td = false;           ///< or else `last-move`

  int seats = 1;  ///< the rows of a series
  int series_games = 0;
  int from = 0;
  int count = 0;

  [[nodiscard]] int places_in_a_lesson() const { return is_td ? cell_count : most_good_moves + 2; }
  /// `td` asks about the position after each move.
  [[nodiscard]] int asked_of_a_game() const { return is_td ? column_count : 1; }
  [[nodiscard]] std::int64_t asked_of_a_row() const {
    return std::int64_t{(count + seats - 1) / seats} * asked_of_a_game();
  }

  [[nodiscard]] GameInPlay& game(std::int64_t series, std::int64_t number) const {
    return games[(series * series_games) + from + number];
  }
  [[nodiscard]] GameInPlay& game(std::int64_t thread) const {
    return game(thread / count, thread % count);
  }

  /// That of a game's mover at this step. A game that is over keeps changing rows.
  [[nodiscard]] std::int64_t row(std::int64_t thread, int step) const {
    const GameInPlay& own = game(thread);
    const bool is_second_row = seats == 2 && own.mover_at(own.opening_plies + step) == Seat::b;
    return (thread / count * seats) + (is_second_row ? 1 : 0);
  }
  /// Where its positions begin.
  [[nodiscard]] std::int64_t place(std::int64_t thread, int step) const {
    return (row(thread, step) * asked_of_a_row()) + (thread % count / seats * asked_of_a_game());
  }

  /// Lists what the mover at this step needs its network for.
  void ask(std::int64_t thread, int step, Position* positions) const {
    const Board board = game(thread).game.board();
    Position* own = positions + place(thread, step);
    for (int i = 0; i < asked_of_a_game(); ++i) {
      own[i] = Position();
    }
    if (board.is_over()) {
      return;
    }
    if (is_td) {
      ColumnScores unused{};
      score_by_the_rules(board, unused,
                         [&](Column column, const Board& child) { own[column] = child; });
    } else {
      *own = board;
    }
  }
};

struct Deal {
  Batch batch;
  Position* positions = nullptr;

  void operator()(std::int64_t thread) const {
    const Entrant& entrant = batch.entrants[thread / batch.count * batch.seats];
    const SeriesLuck& luck = entrant.luck;
    const std::int64_t number = batch.from + (thread % batch.count);
    GameInPlay& own = batch.game(thread);
    own.game = batch.is_td || entrant.is_in_a_match
                   ? random_opening(entrant.learner.opening, luck.opening(number))
                   : Game();
    own.rng = luck.moves(number);
    own.first = luck.first(number);
    own.opening_plies = own.game.board().ply();
    own.evaluations = 0;
    own.random_plies = 0;
    batch.ask(thread, 0, positions);
  }
};

/// Plays a step from the network's sums, and lists the positions of the next.
struct Move {
  Batch batch;
  Numbers sums;  ///< of the head, padded, for each position
  Position* positions = nullptr;
  int step = 0;

  void operator()(std::int64_t thread) const {
    if (GameInPlay& own = batch.game(thread); !own.game.board().is_over()) {
      const std::int64_t place = batch.place(thread, step);
      const LearnerSettings& learner = batch.entrants[batch.row(thread, step)].learner;
      own.game.play(batch.is_td ? by_value(own, place, learner) : by_policy(own, place, learner));
    }
    batch.ask(thread, step + 1, positions);
  }

 private:
  Column by_policy(GameInPlay& own, std::int64_t place, const LearnerSettings& learner) const {
    const Board board = own.game.board();
    if (Exploration{.share = learner.explore}.happens(0, own.rng)) {
      return random_move(board, own.rng);
    }
    ++own.evaluations;
    return choose_by_policy(board, sums.get_scores(place), learner.moves, own.rng);
  }

  Column by_value(GameInPlay& own, std::int64_t place, const LearnerSettings& learner) const {
    const Board board = own.game.board();
    ColumnScores scores{};
    score_by_the_rules(board, scores, [&](Column column, const Board& /*child*/) {
      scores[column] = -value_of(sums.get((place + column) * lane_count));
      ++own.evaluations;
    });

    const bool is_main_line = own.opening_plies == 0 && learner.main_line_explore > 0;
    const ValueChoice choice = choose_by_value(
        board, scores,
        is_main_line ? Exploration{.share = learner.main_line_explore} : learner.exploration(),
        own.rng);
    own.values[board.ply()] = choice.value;
    own.random_plies |= Unsigned<cell_count>{choice.is_random ? 1U : 0U} << board.ply();
    return choice.move;
  }
};

/// Writes what each game adds to its series' result, as [count, game].
struct Score {
  enum Count : std::uint8_t { wins, losses, margin, moves, evaluations, counts };

  const GameInPlay* games = nullptr;
  std::int64_t total = 0;
  std::int32_t* table = nullptr;

  void operator()(std::int64_t thread) const {
    const GameInPlay& own = games[thread];
    const Board end = own.game.board();
    const auto lost = [&](Seat seat) {
      return end.is_lost() && own.mover_at(end.ply()) == seat ? 1 : 0;
    };
    table[(wins * total) + thread] = lost(Seat::b);
    table[(losses * total) + thread] = lost(Seat::a);
    table[(margin * total) + thread] = margin_of(end, own.mover_at(end.ply()));
    table[(moves * total) + thread] = end.ply();
    table[(evaluations * total) + thread] = own.evaluations;
  }
};

}  // namespace c4::kernels
