#include "genetic/strategies/strategies.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <Eigen/Core>

#include "nn/eigen/adam.hpp"

namespace c4 {
namespace {

/// The root of the mean square. A tensor that starts as zeros gets a size that is usual for
/// weights.
float size_of(const Tensor& tensor) {
  const double squares =
      std::inner_product(tensor.values.begin(), tensor.values.end(), tensor.values.begin(), 0.0);
  return squares > 0
             ? static_cast<float>(std::sqrt(squares / static_cast<double>(tensor.values.size())))
             : 0.1F;
}

/// For each tensor but the buffers, this share of its size, or 0 if it does not evolve.
std::vector<float> evolving_sizes(const Tensors& weights, const StrategySettings& settings,
                                  double share) {
  std::vector<float> sizes;
  for (const auto& [name, tensor] : weights) {
    if (!is_buffer(name)) {
      sizes.push_back(settings.evolves(name) ? static_cast<float>(share) * size_of(tensor) : 0);
    }
  }
  return sizes;
}

/// From -1 to 1, for the pairing's `a`.
double fitness_of(const SeriesResult& result, double haste) {
  const Tally& tally = result.tally;
  const double lead = static_cast<double>(tally.wins) - static_cast<double>(tally.losses);
  return std::lerp(lead, static_cast<double>(result.margin) / cell_count, haste) /
         static_cast<double>(tally.games());
}

std::vector<int> places_from(int first, int count) {
  std::vector<int> places(count);
  std::iota(places.begin(), places.end(), first);
  return places;
}

}  // namespace

std::vector<float> centred_ranks(std::span<const double> scores) {
  std::vector<double> sorted(scores.begin(), scores.end());
  std::ranges::sort(sorted);
  return mapped(scores, [&](double score) {
    const auto equal = std::ranges::equal_range(sorted, score);
    const auto surplus_below = (equal.begin() - sorted.begin()) - (sorted.end() - equal.end());
    return static_cast<float>(surplus_below) / static_cast<float>(2 * (sorted.size() - 1));
  });
}

StrategiesTrainer::StrategiesTrainer(Population& population, StrategySettings settings, Rng rng)
    : population_(population), settings_(std::move(settings)), rng_(rng) {
  const Tensors start = population.weights(0);
  first_sizes_ = evolving_sizes(start, settings_, 1);
  const std::size_t count = weight_count(start);
  adam_["first"] = adam_["second"] = {.shape = {static_cast<std::int64_t>(count)},
                                      .values = std::vector<float>(count)};
}

StepReport StrategiesTrainer::step() {
  const Rng rng = rng_.stream(steps_);
  const std::vector<NoisyCopy> copies = draw_copies(rng.stream("noise"));
  Tensors centre = population_.weights(0);
  population_.make_copies(0, evolving_sizes(centre, settings_, settings_.noise), copies);
  const StepReport report = try_copies(rng.stream("games"));
  games_ += report.games;
  ++steps_;
  move_towards_winners(centre, copies);
  population_.load(0, {.weights = centre});
  if (settings_.opponents == Rivals::pool && steps_ % settings_.pool_every == 0) {
    const auto oldest = static_cast<int>(1 + (steps_ / settings_.pool_every % settings_.pool_size));
    population_.load(oldest, {.weights = centre});
  }
  return report;
}

std::vector<NoisyCopy> StrategiesTrainer::draw_copies(Rng rng) const {
  std::vector<NoisyCopy> copies;
  for (int pair = 0; pair < settings_.pairs; ++pair) {
    const std::uint32_t offset = rng.below(noise_offsets);
    copies.push_back({.place = first_copy() + (2 * pair), .offset = offset, .sign = 1});
    copies.push_back({.place = first_copy() + (2 * pair) + 1, .offset = offset, .sign = -1});
  }
  return copies;
}

StepReport StrategiesTrainer::try_copies(Rng rng) {
  const std::vector<int> copies = places_from(first_copy(), 2 * settings_.pairs);
  if (settings_.opponents == Rivals::pool) {
    const std::vector<SeriesResult> results =
        population_.score(copies, places_from(1, settings_.pool_size), rng, settings_.rules());
    scores_ = mapped(
        results, [&](const SeriesResult& result) { return fitness_of(result, settings_.haste); });
    return StepReport::of(results);
  }
  std::vector<Pairing> round;
  for (std::size_t i = 0; i < copies.size(); i += 2) {
    round.push_back(match_between(copies[i], copies[i + 1], settings_.rules()));
  }
  const std::vector<SeriesResult> results = population_.play(round, rng);
  scores_.clear();
  for (const SeriesResult& result : results) {
    scores_.push_back(fitness_of(result, settings_.haste));
    scores_.push_back(-scores_.back());
  }
  return StepReport::of(results);
}

void StrategiesTrainer::move_towards_winners(Tensors& weights, std::span<const NoisyCopy> copies) {
  const std::span<const float> noise = noise_table(weight_count(weights));
  const std::vector<float> ranks = centred_ranks(scores_);
  Eigen::ArrayXf downhill = Eigen::ArrayXf::Zero(std::ssize(adam_.at("first").values));
  for (std::size_t i = 0; i < copies.size(); i += 2) {
    downhill +=
        (ranks[i + 1] - ranks[i]) * Eigen::ArrayXf::Map(&noise[copies[i].offset], downhill.size());
  }

  const eigen::AdamStep adam({.rate = settings_.rate * rate_share_, .beta1 = settings_.momentum},
                             static_cast<std::int64_t>(steps_));
  Eigen::Index start = 0;
  auto first_size = first_sizes_.begin();
  for (auto& [name, tensor] : weights) {
    if (!is_buffer(name)) {
      adam.apply({.weight = tensor.values.data(),
                  .gradient = downhill.data() + start,
                  .first = adam_.at("first").values.data() + start,
                  .second = adam_.at("second").values.data() + start,
                  .size = std::ssize(tensor.values),
                  .boost = *first_size++});
      start += std::ssize(tensor.values);
    }
  }
}

Champion StrategiesTrainer::champion() const {
  if (!population_.is_sound(0)) {
    throw Diverged("its", "; under this trainer, lower es.rate or es.noise instead");
  }
  return {.weights = population_.weights(0), .games = games_};
}

Json StrategiesTrainer::metrics() const {
  double gaps = 0;
  for (std::size_t i = 0; i < scores_.size(); i += 2) {
    gaps += std::abs(scores_[i] - scores_[i + 1]);
  }
  return {{"twin_gap", gaps / 2 / settings_.pairs},
          {"play_diversity", population_.diversity_of_play(first_copy(), 2 * settings_.pairs)}};
}

SavedState StrategiesTrainer::save() const {
  SavedState saved{.fields = {{"steps", steps_}, {"games", games_}}};
  saved.put("adam", adam_);
  return saved;
}

void StrategiesTrainer::load(SavedState saved) {
  steps_ = saved.fields.at("steps");
  games_ = saved.fields.at("games");
  Tensors adam = saved.take_tensors("adam");
  require_fit(same_shapes(adam, adam_) && std::cmp_less(steps_, largest_whole_number),
              "its optimiser");
  adam_ = std::move(adam);
}

}  // namespace c4
