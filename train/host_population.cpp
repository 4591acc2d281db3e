#include "train/host_population.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace c4 {
namespace {

float& weight_at(Tensors& weights, std::size_t index) {
  for (auto& [name, tensor] : weights) {
    if (index < tensor.values.size()) {
      return tensor.values[index];
    }
    index -= tensor.values.size();
  }
  throw std::out_of_range("a mutation names a weight that the network does not have");
}

void play_lot(std::span<SeatedGame> games, const Learner& a, const Learner& b,
              const Workers& workers) {
  if (&a.main_line_player() != &a.player()) {
    const auto has_opening = [](const SeatedGame& game) { return game.game.board().ply() > 0; };
    const std::span<SeatedGame> main_lines = std::ranges::partition(games, has_opening);
    play_games(main_lines, a.main_line_player(), b.main_line_player(), workers, Thoughts::kept);
    games = games.first(games.size() - main_lines.size());
  }
  play_games(games, a.player(), b.player(), workers, Thoughts::kept);
}

}  // namespace

HostPopulation::HostPopulation(std::vector<std::unique_ptr<Learner>> members, int series_games,
                               int games_in_step, Workers& workers)
    : members_(std::move(members)),
      series_games_(series_games),
      games_in_step_(games_in_step),
      workers_(workers) {}

std::size_t HostPopulation::weight_count() const {
  std::size_t count = 0;
  for (const auto& [name, tensor] : save(0).weights) {
    count += tensor.values.size();
  }
  return count;
}

std::vector<SeriesResult> HostPopulation::play(std::span<const Pairing> round, Rng rng) {
  std::vector<SeriesResult> results(round.size());
  workers_.for_each(round.size(), [&](std::size_t i) {
    Workers alone = workers_.alone();
    results[i] =
        play_series(round[i], rng.stream(round[i].number), round.size() == 1 ? workers_ : alone);
  });
  return results;
}

SeriesResult HostPopulation::play_series(Pairing pairing, Rng rng, Workers& own_workers) {
  Learner& a = *members_[pairing.a];
  Learner& b = *members_[pairing.b];
  // Drawn, so that the extra first move of an odd series favours nobody.
  const Seat opener = rng.below(2) == 0 ? Seat::a : Seat::b;
  const Rng openings = rng.stream("openings");
  SeriesResult result;
  std::vector<SeatedGame> games;
  for (int number = 0; number < series_games_;) {
    games.resize(std::min(a.games_per_lesson(series_games_), series_games_ - number));
    for (SeatedGame& game : games) {
      // Two members play each opening from both sides, so that its luck cancels out.
      game = {.game = a.opening(openings.stream(&a == &b ? number : number / 2)),
              .rng = rng.stream(number),
              .first = number % 2 == 0 ? opener : other(opener)};
      ++number;
    }
    own_workers.for_each(
        (games.size() + games_in_step_ - 1) / games_in_step_, [&](std::size_t task) {
          const auto rest = std::span(games).subspan(task * games_in_step_);
          play_lot(rest.first(std::min(games_in_step_, rest.size())), a, b, own_workers);
        });
    for (const SeatedGame& game : games) {
      result.tally.add(game);
      result.moves += game.game.board().ply();
    }
    if (&a == &b) {
      result.loss += a.learn(games, std::nullopt, own_workers);
    } else {
      result.loss += a.learn(games, Seat::a, own_workers);
      result.loss += b.learn(games, Seat::b, own_workers);
    }
  }
  return result;
}

void HostPopulation::set_rate_share(double share) {
  for (const std::unique_ptr<Learner>& member : members_) {
    member->set_rate_share(share);
  }
}

void HostPopulation::copy(int from, int to, bool with_optimiser) {
  NetworkState state = save(from);
  if (!with_optimiser) {
    state.optimiser = {};
  }
  load(to, state);
}

void HostPopulation::mutate(int member, std::span<const WeightChange> changes) {
  NetworkState state = save(member);
  for (const WeightChange& change : changes) {
    weight_at(state.weights, change.index) *= change.factor;
  }
  load(member, state);
}

}  // namespace c4
