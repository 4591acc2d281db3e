#include "train/populations/host_population.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "train/learners/teaching.hpp"

namespace c4 {
namespace {

/// Returns the number of evaluations.
std::uint64_t play_lot(std::span<SeatedGame> games, const Learner& a, const Learner& b,
                       std::optional<MatchRules> match, const Workers& workers) {
  const std::uint64_t before = effort_on_this_thread().evaluations;
  if (match) {
    play_games(games, *a.match_player(match->explore_of_a), *b.match_player(match->explore_of_b),
               workers);
    return effort_on_this_thread().evaluations - before;
  }
  if (a.main_line_player() != nullptr && b.main_line_player() != nullptr) {
    const auto has_opening = [](const SeatedGame& game) { return game.game.board().ply() > 0; };
    const std::span<SeatedGame> main_lines = std::ranges::partition(games, has_opening);
    play_games(main_lines, *a.main_line_player(), *b.main_line_player(), workers, Thoughts::kept);
    games = games.first(games.size() - main_lines.size());
  }
  play_games(games, a.player(), b.player(), workers, Thoughts::kept);
  return effort_on_this_thread().evaluations - before;
}

}  // namespace

HostPopulation::HostPopulation(std::vector<std::unique_ptr<Learner>> members, int series_games,
                               int games_in_step, Workers& workers, int shared_series,
                               ConfigParts config)
    : members_(std::move(members)),
      series_games_(series_games),
      games_in_step_(games_in_step),
      shared_series_(shared_series),
      workers_(workers),
      config_(std::move(config)) {}

std::vector<SeriesResult> HostPopulation::play(std::span<const Pairing> round, Rng rng) {
  std::vector<SeriesResult> results(round.size());
  std::vector<Games> games(round.size());
  workers_.for_each(round.size(), [&](std::size_t i) {
    Workers alone = workers_.alone();
    results[i] = play_series(round[i], rng.stream(round[i].number), games[i],
                             round.size() == 1 ? workers_ : alone);
  });
  for (std::size_t offset = 1; offset <= shared_series_ && offset < round.size(); ++offset) {
    workers_.for_each(round.size(), [&](std::size_t i) {
      Workers alone = workers_.alone();
      const Games& others = games[(i + offset) % round.size()];
      results[i].loss += learn(round[i].a, round[i].of_a, others, std::nullopt, alone);
      if (round[i].b != round[i].a) {
        results[i].loss += learn(round[i].b, round[i].of_b, others, std::nullopt, alone);
      }
    });
  }
  return results;
}

LossTally HostPopulation::learn(int member, Traits traits, const Games& games,
                                std::optional<Seat> seat, Workers& own_workers) {
  if (!traits.learns()) {
    return {};  // and other threads may be playing it
  }
  members_[member]->set_traits(traits);
  return members_[member]->learn(games, seat, own_workers);
}

SeriesResult HostPopulation::play_series(const Pairing& pairing, Rng rng, Games& kept,
                                         Workers& own_workers) {
  const Learner& a = *members_[pairing.a];
  const Learner& b = *members_[pairing.b];
  const SeriesLuck luck(rng, &a == &b);
  const auto new_game = [&](std::size_t number) -> SeatedGame {
    const Rng opening = luck.opening(number);
    return {.game = pairing.match ? random_opening(pairing.match->opening(), opening)
                                  : a.opening(opening),
            .rng = luck.moves(number),
            .first = luck.first(number)};
  };
  SeriesResult result;
  std::atomic<std::uint64_t> evaluations = 0;
  Games games;
  for (std::size_t played = 0; played < series_games_; played += games.size()) {
    games.resize(pairing.match
                     ? series_games_
                     : std::min(a.games_per_lesson(series_games_), series_games_ - played));
    own_workers.for_each_batch(
        games.size(), games_in_step_, [&](std::size_t start, std::size_t length) {
          for (std::size_t i = start; i < start + length; ++i) {
            games[i] = new_game(played + i);
          }
          evaluations +=
              play_lot(std::span(games).subspan(start, length), a, b, pairing.match, own_workers);
        });
    for (const SeatedGame& game : games) {
      result.tally.add(game);
      result.margin += margin_of(game.game.board(), game.to_move());
      result.moves += game.game.board().ply();
    }
    if (&a == &b) {
      result.loss += learn(pairing.a, pairing.of_a, games, std::nullopt, own_workers);
    } else {
      result.loss += learn(pairing.a, pairing.of_a, games, Seat::a, own_workers);
      result.loss += learn(pairing.b, pairing.of_b, games, Seat::b, own_workers);
    }
    if (shared_series_ > 0) {
      std::ranges::move(games, std::back_inserter(kept));
    }
  }
  result.evaluations = evaluations;
  return result;
}

void HostPopulation::make_copies(int original, std::span<const float> sizes,
                                 std::span<const NoisyCopy> copies) {
  const Tensors weights = save(original).weights;
  workers_.for_each(copies.size(), [&](std::size_t i) {
    NetworkState copy{.weights = weights};
    add_noise(copy.weights, sizes, copies[i]);
    load(copies[i].place, copy);
  });
}

void HostPopulation::set_rate_share(double share) {
  for (const std::unique_ptr<Learner>& member : members_) {
    member->set_rate_share(share);
  }
}

}  // namespace c4
