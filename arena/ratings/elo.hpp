#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <span>

namespace c4 {

/// A normal variable is within this many standard deviations of its mean 95% of the time.
inline constexpr double deviations_95 = 1.959963984540054;

/// The chance that an interval misses the truth, unless it is one of several that must all hold.
inline constexpr double usual_miss = 0.05;

inline constexpr double elo_per_logit = 400 / std::numbers::ln10;

/// How many standard errors an interval reaches to each side, if it is to miss with this chance.
double normal_reach(double miss);
/// For an error that is estimated with so many degrees of freedom.
double student_reach(double miss, double freedom);

/// The share of the points that a lead of so many Elo stands for.
double expected_score(double lead);

/// A score of 0 or 1 is infinite in Elo, so it counts as so many points short of that.
inline constexpr double sweep_shortfall = 0.25;
double short_of_a_sweep(double score, double games);

/// How many pairs of games ended with 0, 0.5, 1, 1.5 and 2 points.
using PairCounts = std::array<std::uint64_t, 5>;

/// An Elo difference and its interval. After a sweep, one end is infinite, which JSON has as null.
struct Elo {
  double estimate = 0;
  double low = 0;
  double high = 0;

  [[nodiscard]] bool is_conclusive() const { return low > 0 || high < 0; }

  /// From the other side.
  [[nodiscard]] Elo turned() const { return {0 - estimate, 0 - high, 0 - low}; }

  /// With an open end at the estimate, for where a width is needed.
  [[nodiscard]] Elo closed() const {
    return {estimate, std::isinf(low) ? estimate : low, std::isinf(high) ? estimate : high};
  }
};

/// A player's place on a scale, in Elo, and its 95% interval. An end that no result limits is
/// empty.
struct Rating {
  double estimate = 0;
  std::optional<double> low;
  std::optional<double> high;
};

inline Elo as_elo(const Rating& rating) {
  return {rating.estimate, rating.low.value_or(-HUGE_VAL), rating.high.value_or(HUGE_VAL)};
}

/// A share of the points, and its interval.
struct Score {
  double mean = 0;
  double low = 0;
  double high = 0;
};

/// The estimate uses every pair, and the interval's width only the `distinct_pairs` among them.
Score estimate_score(const PairCounts& counts, std::uint64_t distinct_pairs,
                     double miss = usual_miss);
Elo estimate_elo(const PairCounts& counts, std::uint64_t distinct_pairs, double miss = usual_miss);

/// The mean of two or more independent runs' results, with Student's t interval. Their spread is
/// never taken to be less than the noise of their matches.
Elo mean_over_runs(std::span<const Elo> runs, double miss = usual_miss);

}  // namespace c4
