#include "genetic/algorithm/genetic_trainer.hpp"

#include <algorithm>
#include <utility>

#include "train/saved_state.hpp"

namespace c4 {

GeneticTrainer::GeneticTrainer(Population& population, const GeneticSettings& settings, Rng rng,
                               std::shared_ptr<const Mutation> own_mutation)
    : own_mutation_(std::move(own_mutation)),
      population_(population),
      settings_(settings),
      rng_(rng),
      wins_(settings.population),
      family_(std::vector<Lineage>(settings.population)) {}

int GeneticTrainer::champions_in_hall() const {
  return static_cast<int>(std::min<std::uint64_t>(cycles(), settings_.hall_of_fame));
}

int GeneticTrainer::rounds_in_generation() const {
  return round_count(settings_) + (champions_in_hall() > 0 ? settings_.population : 0);
}

std::vector<Pairing> GeneticTrainer::pairings() const {
  const int members = settings_.population;
  if (const int hall_round = round_ - round_count(settings_); hall_round >= 0) {
    return hall_pairings(members, champions_in_hall(), hall_round);
  }
  if (settings_.pairing == PairingKind::all) {
    return round_pairings(members, round_);
  }
  const std::vector<std::uint64_t> level(members);
  return neighbour_pairings(rank_by_wins(settings_.pairing == PairingKind::swiss ? wins_ : level,
                                         rng_.stream("pairs").stream(cycles()).stream(round_)));
}

void GeneticTrainer::count_wins(std::span<const Pairing> round,
                                std::span<const SeriesResult> results) {
  // Outside a round robin not everyone sits out, so a bye is worth half of a series.
  const bool pays_byes = settings_.pairing != PairingKind::all && round_ < round_count(settings_);
  std::vector<std::uint64_t> gains(population_.size(),
                                   pays_byes ? results.front().tally.games() / 2 : 0);
  for (std::size_t i = 0; i < round.size(); ++i) {
    gains[round[i].a] = results[i].tally.wins;
    gains[round[i].b] = results[i].tally.losses;
  }
  std::ranges::transform(wins_, gains, wins_.begin(), std::plus());
}

StepReport GeneticTrainer::step() {
  const auto traits_of = [&](int member) {
    return settings_.learn && member < settings_.population ? family_[member].traits
                                                            : Traits{.rate = 0};
  };
  std::vector<Pairing> round = pairings();
  for (Pairing& pairing : round) {
    pairing.of_a = traits_of(pairing.a);
    pairing.of_b = traits_of(pairing.b);
  }
  const std::vector<SeriesResult> results =
      population_.play(round, rng_.stream("series").stream(cycles()).stream(round_));
  count_wins(round, results);
  StepReport report = StepReport::of(results);
  games_ += report.games;
  if (++round_ == rounds_in_generation()) {
    finish_generation();
  } else if (report.has_bad_loss) {
    static_cast<void>(ranking(wins_));  // to stop now if nobody is left
  }
  return report;
}

Champion GeneticTrainer::champion() const {
  const int leader = ranking(projected_wins()).members.front();  // throws once all have diverged
  // A checkpoint with no pace keeps the champion that it had, until its generation ends.
  if (last_winner_ && (round_ == 0 || pace_.empty())) {
    return *last_winner_;
  }
  return {.weights = population_.weights(leader), .games = games_, .cycle = cycles()};
}

/// A few rounds alone would crown whoever had met the weakest opponents.
std::vector<std::uint64_t> GeneticTrainer::projected_wins() const {
  const int rounds = rounds_in_generation();
  std::vector<std::uint64_t> projected = wins_;
  for (std::size_t member = 0; member < pace_.size(); ++member) {
    projected[member] += pace_[member] * (rounds - round_) / rounds;
  }
  return projected;
}

Ranking GeneticTrainer::ranking(std::span<const std::uint64_t> wins) const {
  return rank_members(population_, wins, rng_.stream("ties").stream(cycles()),
                      ", or the size of its mutations");
}

void GeneticTrainer::finish_generation() {
  const Ranking ranked = ranking(wins_);
  const std::vector<Replacement> replacements = plan_cull(
      ranked, settings_.cull_count(), settings_.selection, rng_.stream("cull").stream(cycles()));
  family_.end_generation(
      {.ranking = ranked, .wins = wins_, .replacements = replacements, .games = games_},
      [&](Lineage& child) {
        child.traits =
            mutated(child.traits, settings_.mutation, rng_.stream("traits").stream(child.id));
      });
  last_winner_ = {
      .weights = population_.weights(ranked.members.front()), .games = games_, .cycle = cycles()};
  admit_to_hall(last_winner_->weights);
  breed(replacements);
  pace_ = wins_;
  for (const Replacement& replacement : replacements) {
    pace_[replacement.removed] = std::ranges::min(wins_);  // a child has yet to prove itself
  }
  std::ranges::fill(wins_, 0);
  round_ = 0;
}

/// Reservoir sampling: every past champion is as likely to be in the hall as any other.
void GeneticTrainer::admit_to_hall(const Tensors& weights) {
  const std::uint64_t size = settings_.hall_of_fame;
  const std::uint64_t place =
      cycles() <= size ? cycles() - 1 : rng_.stream("hall").stream(cycles()).below(cycles());
  if (place < size) {
    population_.load(settings_.population + static_cast<int>(place), {.weights = weights});
  }
}

void GeneticTrainer::breed(std::span<const Replacement> replacements) {
  const std::size_t weights = weight_count(last_winner_->weights);
  std::vector<Birth> births;
  for (const auto [parent, mate, removed] : replacements) {
    const std::uint64_t child = family_[removed].id;
    const bool crosses = rng_.stream("crosses").stream(child).uniform() < settings_.crossover.rate;
    births.push_back({.place = removed,
                      .parent = parent,
                      .mate = crosses ? mate : parent,
                      .crossover = draw_crossover(crosses ? weights : 0, settings_.crossover.kind,
                                                  rng_.stream("crossover").stream(child)),
                      .mutation = draw_mutation(own_mutation_ ? 0 : weights, settings_.mutation,
                                                rng_.stream("mutation").stream(child)),
                      .inherits_optimiser = settings_.inherit_optimiser});
  }
  population_.breed(births);
  for (const Birth& birth : own_mutation_ ? births : std::span<Birth>()) {
    NetworkState child = population_.save(birth.place);

    Tensors changed = (*own_mutation_)(without_buffers(child.weights),
                                       rng_.stream("mutation").stream(family_[birth.place].id));
    changed.merge(child.weights);
    child.weights = std::move(changed);
    population_.load(birth.place, child);
  }
}

SavedState GeneticTrainer::save() const {
  SavedState saved{
      .fields = joined(family_.save(),
                       {{"round", round_}, {"games", games_}, {"wins", wins_}, {"pace", pace_}})};
  if (last_winner_) {
    saved.fields["champion_games"] = last_winner_->games;
    saved.put("champion", last_winner_->weights);
  }
  return saved;
}

void GeneticTrainer::load(SavedState saved) {
  const Json& fields = saved.fields;
  family_.load(fields);
  round_ = fields.at("round");
  games_ = fields.at("games");
  fields.at("wins").get_to(wins_);
  fields.at("pace").get_to(pace_);
  require_fit(std::cmp_equal(wins_.size(), settings_.population) &&
                  (pace_.empty() || pace_.size() == wins_.size()),
              "its population");
  require_fit(round_ >= 0 && round_ < rounds_in_generation(), "its round");
  last_winner_.reset();
  if (cycles() > 0) {
    last_winner_ = {.weights = saved.take_tensors("champion"),
                    .games = fields.at("champion_games"),
                    .cycle = cycles()};
    require_fit(same_shapes(last_winner_->weights, population_.weights(0)), "its champion");
  }
}

}  // namespace c4
