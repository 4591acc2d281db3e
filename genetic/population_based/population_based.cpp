#include "genetic/population_based/population_based.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace c4 {
namespace {

NumberRange range_of(const std::string& key) { return numeric_learner_key(key)->range.value(); }

/// For each key, evenly spaced factors from 1 / spread to spread are dealt out at random.
std::vector<Lineage> founders_with(const LearnerValues& start,
                                   const PopulationBasedSettings& settings, Rng rng) {
  std::vector<Lineage> founders(settings.population);
  std::vector<int> turns(founders.size());
  std::iota(turns.begin(), turns.end(), 0);
  for (const auto& [key, value] : start) {
    // A rate can be wrong by orders of magnitude, and a share or a count seldom is.
    const NumberRange range = range_of(key);
    const double spread =
        range.is_whole || range.high <= 1 ? std::sqrt(settings.spread) : settings.spread;
    rng.pick_to_front(turns, turns.size());
    for (std::size_t i = 0; i < founders.size(); ++i) {
      const double power = (2.0 * turns[i] / (settings.population - 1)) - 1;
      founders[i].values[key] = scaled_value(value, std::pow(spread, power), range);
    }
  }
  return founders;
}

}  // namespace

double scaled_value(double value, double factor, const NumberRange& range) {
  if (factor == 1) {
    return value;
  }
  if (range.is_whole) {
    return range.nearest(factor > 1 ? std::max(value + 1, value * factor)
                                    : std::min(value - 1, value * factor));
  }
  if (range.high > 1) {
    return range.nearest(value * factor);
  }
  // Odds of 0, or without end, could never change again.
  constexpr double margin = 1e-4;
  const double low = std::min(range.low, 0.0);
  const double given = (value - low) / (1 - low);
  const double share = std::min(given == 0 ? margin : given, 1 - margin);
  const double scaled = share * factor / (1 - share + (share * factor));
  const auto rounded = [](double part) { return NumberRange{.high = 1}.nearest(part); };
  return std::clamp(low + ((1 - low) * (scaled < 0.5 ? rounded(scaled) : 1 - rounded(1 - scaled))),
                    range.low, range.high);
}

PopulationBasedTrainer::PopulationBasedTrainer(Population& population,
                                               PopulationBasedSettings settings,
                                               const LearnerValues& start, Rng rng)
    : population_(population),
      settings_(std::move(settings)),
      rng_(rng),
      family_(founders_with(start, settings_, rng.stream("founders"))),
      wins_(settings_.population),
      points_(wins_),
      last_points_(wins_) {
  // With the same weights, members differ by their values alone, and can be averaged.
  const NetworkState first = population_.save(0);
  for (int member = 1; member < settings_.population; ++member) {
    population_.load(member, first);
  }
  give_values();
}

void PopulationBasedTrainer::give_values() {
  for (int member = 0; member < settings_.population; ++member) {
    population_.set_values(member, family_[member].values);
  }
}

StepReport PopulationBasedTrainer::step() {
  const Rng rng = rng_.stream("series").stream(cycles()).stream(round_);
  const StepReport report = round_ < settings_.rounds ? train_a_round(rng) : play_matches(rng);
  games_ += report.games;
  if (++round_ == settings_.steps_in_a_generation()) {
    finish_generation();
  } else if (report.has_bad_loss) {
    static_cast<void>(ranking(points_));  // to stop now if nobody is left
  }
  return report;
}

StepReport PopulationBasedTrainer::train_a_round(Rng rng) {
  std::vector<Pairing> round(settings_.population);
  for (int member = 0; member < settings_.population; ++member) {
    round[member] = {.a = member, .b = member, .number = member};
  }
  return StepReport::of(population_.play(round, rng));
}

StepReport PopulationBasedTrainer::play_matches(Rng rng) {
  const MatchRules rules{.opening_plies = settings_.opening_plies,
                         .explore_of_a = settings_.explore,
                         .explore_of_b = settings_.explore};
  const std::vector round =
      mapped(round_pairings(settings_.population, round_ - settings_.rounds),
             [&](const Pairing& pair) { return match_between(pair.a, pair.b, rules); });
  const std::vector<SeriesResult> results = population_.play(round, rng);
  for (std::size_t i = 0; i < round.size(); ++i) {
    const auto [wins, draws, losses] = results[i].tally;
    wins_[round[i].a] += wins;
    wins_[round[i].b] += losses;
    points_[round[i].a] += (2 * wins) + draws;
    points_[round[i].b] += (2 * losses) + draws;
  }
  return StepReport::of(results);
}

Ranking PopulationBasedTrainer::ranking(std::span<const std::uint64_t> points) const {
  return rank_members(population_, points, rng_.stream("ties").stream(cycles()), ", or pbt.spread");
}

Tensors PopulationBasedTrainer::mean_of_best(const Ranking& ranked) const {
  Tensors mean = population_.weights(ranked.members.front());
  for (int i = 1; i < std::min(settings_.average, settings_.population - ranked.diverged); ++i) {
    blend(mean, population_.save(ranked.members[i]).weights, 1.0F / static_cast<float>(i + 1));
  }
  return mean;
}

void PopulationBasedTrainer::finish_generation() {
  const Ranking ranked = ranking(points_);
  const std::vector<Replacement> replacements = plan_cull(ranked, settings_.replaced(), {}, Rng());
  const Tensors mean = settings_.average > 1 ? mean_of_best(ranked) : Tensors();
  family_.end_generation(
      {.ranking = ranked, .wins = wins_, .replacements = replacements, .games = games_},
      [&](Lineage& child) {
        Rng rng = rng_.stream("values").stream(child.id);
        for (auto& [key, value] : child.values) {
          value = scaled_value(value, rng.below(2) == 0 ? settings_.factor : 1 / settings_.factor,
                               range_of(key));
        }
      });
  last_points_ = points_;
  for (const Replacement& replacement : replacements) {
    population_.set_values(replacement.removed, family_[replacement.removed].values);
    last_points_[replacement.removed] = 0;
  }
  population_.breed(mapped(replacements, [](Replacement one) {
    return Birth{.place = one.removed, .parent = one.parent, .mate = one.parent};
  }));
  for (int member = 0; member < settings_.population && !mean.empty(); ++member) {
    NetworkState state = population_.save(member);
    state.weights = mean;
    population_.load(member, state);
  }
  std::ranges::fill(wins_, 0);
  std::ranges::fill(points_, 0);
  round_ = 0;
}

Champion PopulationBasedTrainer::champion() const {
  return {.weights = mean_of_best(ranking(last_points_)), .games = games_, .cycle = cycles()};
}

SavedState PopulationBasedTrainer::save() const {
  return {.fields = joined(family_.save(), {{"round", round_},
                                            {"games", games_},
                                            {"wins", wins_},
                                            {"points", points_},
                                            {"last_points", last_points_}})};
}

void PopulationBasedTrainer::load(SavedState saved) {
  const Json& fields = saved.fields;
  family_.load(fields);
  round_ = fields.at("round");
  games_ = fields.at("games");
  require_fit(round_ >= 0 && round_ < settings_.steps_in_a_generation(), "its round");
  for (const auto& [key, counts] :
       {std::pair("wins", &wins_), {"points", &points_}, {"last_points", &last_points_}}) {
    require_fit(fields.at(key).size() == counts->size(), "its population");
    fields.at(key).get_to(*counts);
  }
  for (int member = 0; member < settings_.population; ++member) {
    require_fit(
        std::ranges::is_permutation(std::views::keys(family_[member].values), settings_.evolve),
        "its members' values");
  }
  give_values();
}

}  // namespace c4
