#include "train/torch/round.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace c4 {

using kernels::Batch;
using kernels::Position;
using kernels::Score;

Round::Round(const PopulationSettings& settings, const Card& card)
    : settings_(settings), card_(card), networks_(settings.architecture, card) {}

std::vector<SeriesResult> Round::play(std::span<const Entrant> entrants, int seats,
                                      const Workers& workers) {
  rows_ = std::ssize(entrants);
  const std::int64_t series = rows_ / seats;
  const std::int64_t total = series * settings_.series_games;
  const auto seated = card_.sent(entrants);
  const auto games = card_.room_for<kernels::GameInPlay>(total);
  const Batch whole{.entrants = seated.data(),
                    .games = games.data(),
                    .most_good_moves = std::ranges::max(
                        entrants | std::views::transform([](const Entrant& entrant) {
                          return entrant.learner.extra_good_moves;
                        })),
                    .is_td = settings_.architecture.value.has_value(),
                    .seats = seats,
                    .series_games = settings_.series_games,
                    .count = settings_.series_games};

  torch::Tensor lessons = torch::zeros({2, rows_}, card_.of(torch::kDouble));
  const bool has_learners = std::ranges::any_of(entrants, &Entrant::learns);
  Batch batch = whole;
  batch.count = has_learners && settings_.learner.update == UpdateAfter::game ? 1 : whole.count;
  for (; batch.from < whole.count; batch.from += batch.count) {
    workers.check_interruption();
    networks_.seat(seated.data(), rows_);
    play_batch(batch);
    if (has_learners) {
      lessons += learn(batch, 0);
    }
  }
  const int longest = std::ranges::max(entrants, {}, &Entrant::round_size).round_size;
  for (int offset = 1; has_learners && offset <= settings_.shared_series && offset < longest;
       ++offset) {
    workers.check_interruption();
    networks_.seat(seated.data(), rows_);
    lessons += learn(whole, offset);
  }

  const torch::Tensor scores =
      torch::empty({Score::counts, series, whole.count}, card_.of(torch::kInt));
  card_.run(Score{games.data(), total, scores.data_ptr<std::int32_t>()}, total);
  const torch::Tensor table = Card::fetch(
      torch::cat({scores.sum(2, false, torch::kDouble), lessons.view({2, series, seats}).sum(2)}));
  const auto sums = table.accessor<double, 2>();
  std::vector<SeriesResult> results(series);
  for (std::int64_t i = 0; i < series; ++i) {
    const auto count = [&](int row) {
      return static_cast<std::uint64_t>(std::llround(sums[row][i]));
    };
    results[i] = {.tally = {.wins = count(Score::wins),
                            .draws = whole.count - count(Score::wins) - count(Score::losses),
                            .losses = count(Score::losses)},
                  .margin = std::llround(sums[Score::margin][i]),
                  .moves = count(Score::moves),
                  .evaluations = count(Score::evaluations),
                  .loss = {.sum = sums[Score::counts][i], .positions = count(Score::counts + 1)}};
  }
  return results;
}

/// Takes a step for every cell, since asking whether any game is left would be a wait.
void Round::play_batch(const Batch& batch) {
  const std::int64_t games = rows_ / batch.seats * batch.count;
  const auto positions = card_.room_for<Position>(rows_ * batch.asked_of_a_row());
  positions.bytes.zero_();  // an odd batch leaves a place that no game writes first
  card_.run(kernels::Deal{batch, positions.data()}, games);
  for (int step = 0; step < cell_count; ++step) {
    const torch::Tensor sums = networks_.sums(positions, batch.asked_of_a_row());
    card_.run(kernels::Move{batch, numbers_of(sums), positions.data(), step}, games);
  }
}

torch::Tensor Round::learn(const Batch& batch, int offset) {
  const std::int64_t floats = rows_ * batch.count * batch.places_in_a_lesson() *
                              settings_.architecture.stacked_floats_per_position();
  const std::int64_t parts = (floats + settings_.lesson_floats - 1) / settings_.lesson_floats;
  const auto part_size = static_cast<int>((batch.count + parts - 1) / parts);
  torch::Tensor tally;
  for (int done = 0; done < batch.count; done += part_size) {
    Batch part = batch;
    part.from += done;
    part.count = std::min(part_size, batch.count - done);
    tally = done == 0 ? add_gradients(part, offset) : tally + add_gradients(part, offset);
  }
  networks_.take_step(tally[1]);
  return tally;
}

torch::Tensor Round::add_gradients(const Batch& part, int offset) {
  const auto rounded_up = [](int dividend, int divisor) {
    return (dividend + divisor - 1) / divisor;
  };
  const int slices =
      rounded_up(part.count, RoundNetworks::longest_slice / part.places_in_a_lesson());
  const int games = slices * rounded_up(part.count, slices);
  const std::int64_t count = std::int64_t{games} * part.places_in_a_lesson();
  const std::int64_t total = rows_ * count;
  const auto positions = card_.room_for<Position>(total);
  const auto aims = card_.room_for<kernels::Aim>(total);
  card_.run(kernels::LabelGames{part, offset, positions.data(), aims.data(), games - part.count},
            rows_ * games);
  const torch::Tensor tally = torch::empty({2, rows_, count}, card_.of(torch::kFloat));
  networks_.add_gradients(positions, count, slices, [&](const torch::Tensor& sums) {
    torch::Tensor errors = torch::empty_like(sums);
    card_.run(kernels::FindErrors{.positions = positions.data(),
                                  .aims = aims.data(),
                                  .is_td = part.is_td,
                                  .loss = settings_.learner.loss,
                                  .sums = numbers_of(sums),
                                  .errors = numbers_of(errors),
                                  .total = total,
                                  .tally = tally.data_ptr<float>()},
              total);
    return errors;
  });
  return tally.sum(2, false, torch::kDouble);
}

}  // namespace c4
