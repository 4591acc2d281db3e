#include "train/populations/host_population.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "train/learners/teaching.hpp"

namespace c4 {
namespace {

/// An outsider as a member's opponent. A learner needs a thought for each move of a game, so those
/// for the outsider's moves are the member's own. A forfeit teaches nothing true, and throws.
class Sparring final : public Player {
 public:
  Sparring(const Player& outsider, const Player& member, std::unique_ptr<Player> copy = nullptr)
      : outsider_(copy ? *copy : outsider), member_(member), copy_(std::move(copy)) {}

  void choose(std::span<const Board> boards, std::span<Rng> rngs,
              std::span<Column> moves) const override {
    outsider_.choose(boards, rngs, moves);
    if (contains(moves, forfeit)) {
      outsider_.faults().raise("the opponent forfeits, because ");
    }
  }

  void think(std::span<const Board> boards, std::span<Rng> rngs, std::span<Column> moves,
             std::vector<Thought>& thoughts) const override {
    if (dynamic_cast<const Thinker*>(&member_) != nullptr) {
      member_.think(boards, rngs, moves, thoughts);
      for (Thought& thought : thoughts) {
        thought.is_random = false;
      }
    }
    choose(boards, rngs, moves);
  }

  [[nodiscard]] MoveScores scores(const Board& board) const override {
    return outsider_.scores(board);
  }

  [[nodiscard]] std::unique_ptr<Player> copy_for(const Game& game) const override {
    std::unique_ptr<Player> copy = outsider_.copy_for(game);
    return copy ? std::make_unique<Sparring>(outsider_, member_, std::move(copy)) : nullptr;
  }

 private:
  const Player& outsider_;
  const Player& member_;
  std::unique_ptr<Player> copy_;
};

void play_lot(std::span<SeatedGame> games, const Learner& a, const Learner& b,
              const Pairing& pairing, const Workers& workers) {
  if (const std::optional<MatchRules>& match = pairing.match) {
    const std::unique_ptr<Player> own = a.match_player(match->explore_of_a);
    if (pairing.outsider != nullptr) {
      play_games(games, *own, Sparring(*pairing.outsider, *own), workers);
    } else {
      play_games(games, *own, *b.match_player(match->explore_of_b), workers);
    }
    return;
  }
  if (pairing.outsider != nullptr) {
    play_games(games, a.player(), Sparring(*pairing.outsider, a.player()), workers, Thoughts::kept);
    return;
  }
  if (a.main_line_player() != nullptr && b.main_line_player() != nullptr) {
    const auto has_opening = [](const SeatedGame& game) { return game.game.board().ply() > 0; };
    const std::span<SeatedGame> main_lines = std::ranges::partition(games, has_opening);
    play_games(main_lines, *a.main_line_player(), *b.main_line_player(), workers, Thoughts::kept);
    games = games.first(games.size() - main_lines.size());
  }
  play_games(games, a.player(), b.player(), workers, Thoughts::kept);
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
  const bool is_self_play = &a == &b && pairing.outsider == nullptr;
  const SeriesLuck luck(rng, is_self_play);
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
          const std::uint64_t before = effort_on_this_thread().evaluations;
          play_lot(std::span(games).subspan(start, length), a, b, pairing, own_workers);
          evaluations += effort_on_this_thread().evaluations - before;
        });
    for (const SeatedGame& game : games) {
      result.tally.add(game);
      result.margin += margin_of(game.game.board(), game.to_move());
      result.moves += game.game.board().ply();
    }
    result.loss += learn(pairing.a, pairing.of_a, games,
                         is_self_play ? std::nullopt : std::optional(Seat::a), own_workers);
    if (&a != &b) {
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
  const Tensors start = weights(original);
  workers_.for_each(copies.size(), [&](std::size_t i) {
    NetworkState copy{.weights = start};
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
