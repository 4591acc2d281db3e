#include "arena/ratings/scale.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace c4 {
namespace {

/// A player's games against the rungs so far.
class Climb {
 public:
  Climb(const Player& player, std::span<const Reference> ladder, Workers& workers)
      : player_(player), workers_(workers) {
    for (const Reference& reference : ladder) {
      if (reference.is_rung) {
        rungs_.push_back({.player = make_player(built_in_player(std::string(reference.name))),
                          .rating = reference.rating});
      }
    }
  }

  /// Shares out so many pairs of games among the rungs near a rating.
  void play_round(int pairs, double near, Rng rng) {
    std::vector<double> weights;
    for (const Rung& rung : rungs_) {
      const double score = expected_score(near - rung.rating);
      weights.push_back(std::pow(score * (1 - score), 3));
    }
    std::partial_sum(weights.begin(), weights.end(), weights.begin());
    long dealt = 0;
    for (std::size_t i = 0; i < rungs_.size(); ++i) {
      const long until = std::lround(pairs * weights[i] / weights.back());
      play(rungs_[i], until - std::exchange(dealt, until), rng.stream(i));
    }
  }

  [[nodiscard]] Rating rating() const {
    const std::uint64_t pairs = std::accumulate(results_.begin(), results_.end(), std::uint64_t{0});
    const auto [mean, low, high] = estimate_score(results_, evidence(pairs));
    const auto rating_at = [&](double score) {
      return rating_that_expects(2 * static_cast<double>(pairs) *
                                 short_of_a_sweep(score, 2 * static_cast<double>(pairs)));
    };
    return {.estimate = rating_at(mean),
            .low = mean > 0 ? std::optional(rating_at(low)) : std::nullopt,
            .high = mean < 1 ? std::optional(rating_at(high)) : std::nullopt};
  }

 private:
  struct Rung {
    std::unique_ptr<Player> player;
    double rating = 0;
    double games = 0;
    double halves = 0;  ///< of points, for the player that is being rated
  };

  /// The pairs count for more than their number, since some of the spread in their results is not
  /// chance: it comes from the rungs' different strengths.
  [[nodiscard]] std::uint64_t evidence(std::uint64_t pairs) const {
    const auto count = static_cast<double>(pairs);
    double halves = 0;
    double squares = 0;
    for (std::size_t i = 0; i < results_.size(); ++i) {
      halves += static_cast<double>(results_.at(i) * i);
      squares += static_cast<double>(results_.at(i) * i * i);
    }
    double within_rungs = squares;
    double freedom = count;
    for (const Rung& rung : rungs_) {
      if (rung.games > 0) {
        within_rungs -= 2 * rung.halves * rung.halves / rung.games;
        --freedom;
      }
    }
    const double in_all = squares - (halves * halves / count);
    constexpr double least_freedom = 30;
    return freedom < least_freedom || within_rungs < 1
               ? pairs
               : std::llround(freedom * in_all / within_rungs);
  }

  void play(Rung& rung, std::size_t pairs, Rng rng) {
    // Drawn with replacement, so that pairs are independent, as the interval assumes.
    static const std::vector<Game> all = choose_openings(max_match_games, scale_opening_plies, {});
    std::vector<Game> openings(pairs);
    std::ranges::generate(openings, [&] { return all[rng.below(all.size())]; });
    for (const std::uint8_t half_points :
         half_points_by_pair(play_pairs(player_, *rung.player, openings, pairs, rng, workers_))) {
      ++results_.at(half_points);
      rung.halves += half_points;
    }
    rung.games += 2 * static_cast<double>(pairs);
  }

  [[nodiscard]] double rating_that_expects(double points) const {
    double low = -5000;
    double high = 5000;
    while (high - low > 1e-3) {
      const double middle = (low + high) / 2;
      double expected = 0;
      for (const Rung& rung : rungs_) {
        expected += rung.games * expected_score(middle - rung.rating);
      }
      (expected < points ? low : high) = middle;
    }
    return low;
  }

  const Player& player_;
  Workers& workers_;
  std::vector<Rung> rungs_;
  PairCounts results_{};
};

}  // namespace

Rating measure_rating(const Player& player, int games, std::uint64_t seed, Workers& workers,
                      const std::function<void(const Rating&, int games)>& so_far,
                      std::span<const Reference> ladder) {
  // Each round is as long as all before it, so the first ones find the place at little cost.
  constexpr int doublings = 6;
  Climb climb(player, ladder, workers);
  Rating rating{.estimate = ladder.back().rating / 2};
  for (int round = 0, played = 0; round <= doublings; ++round) {
    const int until = std::max(1, (games / 2) >> (doublings - round));
    climb.play_round(until - std::exchange(played, until), rating.estimate,
                     Rng(seed).stream("rating").stream(round));
    rating = climb.rating();
    if (so_far) {
      so_far(rating, 2 * played);
    }
  }
  return rating;
}

std::optional<Rating> fixed_rating(const PlayerSpec& player) {
  for (const Reference& reference : references()) {
    if (player == built_in_player(std::string(reference.name))) {
      return reference.with_interval();
    }
  }
  return std::nullopt;
}

std::string rating_in_words(const Rating& rating) {
  std::string below;
  std::string above;
  const Reference* level = nullptr;
  const auto gap = [&](const Reference& to) { return std::abs(to.rating - rating.estimate); };
  for (const Reference& reference : references()) {
    if (reference.title.empty()) {
      continue;
    }
    const bool can_be_passed = reference.name != "perfect";
    if (can_be_passed && rating.low && *rating.low > reference.rating + reference.margin) {
      below = fmt::format("stronger than {}", reference.title);
    } else if (rating.high && *rating.high < reference.rating - reference.margin) {
      above = above.empty() ? fmt::format("weaker than {}", reference.title) : above;
    } else if (level == nullptr || gap(reference) < gap(*level)) {
      level = &reference;
    }
  }
  if (level == nullptr) {
    return below.empty() || above.empty() ? below + above : below + ", " + above;
  }
  constexpr double close = 50;
  const bool is_sure = rating.low && rating.high && *rating.high - *rating.low < 2 * close;
  return fmt::format("{} {}", is_sure ? "about as strong as" : "too few games to tell it from",
                     level->title);
}

}  // namespace c4
