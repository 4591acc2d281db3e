#pragma once

#include "nn/loss.hpp"
#include "train/kernels/games.hpp"

/// The kernels that turn games into a lesson, and a network's answers into errors. A lesson is laid
/// out as [row, game, place], with the same number of places for every game.
namespace c4::kernels {

struct Aim {
  Target target;    ///< for `last-move`
  float value = 0;  ///< for `td`
};

/// A thread for each row and game. A row learns from the series `offset` places after its own.
struct LabelGames {
  Batch batch;
  int offset = 0;
  Position* positions = nullptr;
  Aim* aims = nullptr;
  int empty_games = 0;  ///< that pad each row

  void operator()(std::int64_t thread) const {
    const int places = batch.places_in_a_lesson();
    const std::int64_t start = thread * places;
    for (int i = 0; i < places; ++i) {
      positions[start + i] = Position();
    }
    const std::int64_t row = thread / (batch.count + empty_games);
    const std::int64_t number = thread % (batch.count + empty_games);
    const Entrant& entrant = batch.entrants[row];
    if (number >= batch.count || !entrant.learns || offset >= entrant.round_size) {
      return;
    }
    const std::int64_t series =
        (row / batch.seats) - entrant.series + ((entrant.series + offset) % entrant.round_size);
    const GameInPlay& played = batch.game(series, number);
    const bool takes_both =
        batch.seats == 1 || offset > 0 || entrant.learner.learn_from == LearnFrom::both;
    const auto counts = [&](int ply) {
      return takes_both || played.mover_at(ply) == (row % 2 == 0 ? Seat::a : Seat::b);
    };
    if (batch.is_td) {
      label_values(played, start, entrant.learner, counts);
    } else {
      label_moves(played, start, entrant.learner.extra_good_moves, counts);
    }
  }

 private:
  template <class Counts>
  void label_moves(const GameInPlay& played, std::int64_t place, int extra_good_moves,
                   Counts counts) const {
    const Game& game = played.game;
    for_each_label(game.board(), extra_good_moves, played.rng, [&](Label label) {
      if (counts(label.ply)) {
        Board board;
        for (const Column move : game.moves().first(label.ply)) {
          board = board.after(move);
        }
        positions[place] = board;
        aims[place++] = {.target = {.move = game.moves()[label.ply], .good = label.good}};
      }
    });
  }

  template <class Counts>
  void label_values(const GameInPlay& played, std::int64_t start, const LearnerSettings& learner,
                    Counts counts) const {
    const Board end = played.game.board();
    const int first_ply = played.opening_plies;
    Board board;
    for (int ply = 0; ply < end.ply(); board = board.after(played.game.moves()[ply++])) {
      if (ply >= first_ply && counts(ply) && needs_a_value(ply, end)) {
        positions[start + ply] = board;
      }
    }
    LambdaReturn returns(end, learner.lambda, learner.discount);
    Rng mirror = mirror_luck(played.rng);
    for (int ply = end.ply() - 1; ply >= first_ply; --ply) {
      aims[start + ply] = {
          .value = returns.step_back(played.values[ply], ((played.random_plies >> ply) & 1U) != 0)};
      if (Position& position = positions[start + ply]; position && mirror.below(2) != 0) {
        position = position->mirror_image();
      }
    }
  }
};

/// A thread for each place. The errors are the gradient of the summed loss.
struct FindErrors {
  const Position* positions = nullptr;
  const Aim* aims = nullptr;
  bool is_td = false;
  Loss loss = Loss::complement;
  Numbers sums;
  Numbers errors;
  std::int64_t total = 0;
  float* tally = nullptr;  ///< [2, place]: the loss, and 1 if there is a position

  void operator()(std::int64_t place) const {
    const Position& position = positions[place];
    PositionLoss found;
    if (is_td) {
      found =
          position ? value_loss(value_of(sums.get(place * lane_count)), aims[place].value) : found;
      errors.set_eight(place, Eight{found.gradient[0]});
    } else {
      found =
          position ? move_loss(loss, *position, aims[place].target, sums.get_scores(place)) : found;
      errors.set_scores(place, found.gradient);
    }
    tally[place] = found.loss;
    tally[total + place] = position ? 1 : 0;
  }
};

}  // namespace c4::kernels
