#include "arena/ratings/elo.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace c4 {

double normal_reach(double miss) { return -quantile(boost::math::normal(), miss / 2); }

double student_reach(double miss, double freedom) {
  return -quantile(boost::math::students_t(freedom), miss / 2);
}

double expected_score(double lead) { return 1 / (1 + std::exp(-lead / elo_per_logit)); }

double short_of_a_sweep(double score, double games) {
  return std::clamp(score, sweep_shortfall / games, 1 - (sweep_shortfall / games));
}

Score estimate_score(const PairCounts& counts, std::uint64_t distinct_pairs, double miss) {
  const double pairs = std::accumulate(counts.begin(), counts.end(), 0.0);
  const auto mean_of = [&](auto of_score) {
    double sum = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      sum += static_cast<double>(counts[i]) * of_score(static_cast<double>(i) / 4);
    }
    return sum / pairs;
  };
  const double mean = mean_of([](double score) { return score; });
  const double variance = mean_of([&](double score) { return (score - mean) * (score - mean); });

  const auto evidence = static_cast<double>(distinct_pairs);
  const double margin = normal_reach(miss) * std::sqrt(variance / evidence);

  // A result as common as this can be missing from so many pairs by chance. Allowing for it keeps
  // the interval honest when the variance is zero or the pairs are few.
  const double unseen = 1 - std::pow(miss / 2, 1 / evidence);
  return {.mean = mean,
          .low = mean - std::max(margin, unseen * mean),
          .high = mean + std::max(margin, unseen * (1 - mean))};
}

Elo estimate_elo(const PairCounts& counts, std::uint64_t distinct_pairs, double miss) {
  const double pairs = std::accumulate(counts.begin(), counts.end(), 0.0);
  const auto [mean, low, high] = estimate_score(counts, distinct_pairs, miss);
  const auto to_elo = [pairs](double score) {
    score = short_of_a_sweep(score, 2 * pairs);
    return 400 * (std::log10(score) - std::log10(1 - score));
  };
  return {.estimate = to_elo(mean),
          .low = mean > 0 ? to_elo(low) : -HUGE_VAL,
          .high = mean < 1 ? to_elo(high) : HUGE_VAL};
}

Elo mean_over_runs(std::span<const Elo> runs, double miss) {
  const auto count = static_cast<double>(runs.size());
  double mean = 0;
  double noise = 0;
  for (const Elo& run : runs) {
    mean += run.estimate / count;
    noise += std::pow((run.closed().high - run.closed().low) / (2 * deviations_95), 2) / count;
  }
  double spread = 0;
  for (const Elo& run : runs) {
    spread += std::pow(run.estimate - mean, 2) / (count - 1);
  }
  const double margin = student_reach(miss, count - 1) * std::sqrt(std::max(spread, noise) / count);
  return {.estimate = mean, .low = mean - margin, .high = mean + margin};
}

}  // namespace c4
