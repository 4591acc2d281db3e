#include "arena/ratings/ratings.hpp"

#include <algorithm>
#include <cmath>

#include "arena/ratings/bradley_terry.hpp"

namespace c4 {
namespace {

/// The share of a match that counts as evidence: a repeated pair counts once.
double distinct_share(const MatchResult& match) {
  return 2 * static_cast<double>(match.distinct_pairs) / static_cast<double>(match.all.games());
}

Eigen::MatrixXd points_between(int players, std::span<const Encounter> encounters) {
  Eigen::MatrixXd points = Eigen::MatrixXd::Zero(players, players);
  for (const Encounter& match : encounters) {
    const double games = 2 * static_cast<double>(match.result.distinct_pairs);
    points(match.a, match.b) = games * match.result.all.score();
    points(match.b, match.a) = games * (1 - match.result.all.score());
  }
  return points;
}

/// A field falls into tiers, each of which won every game against all below it. Nothing limits how
/// far apart two tiers are. A player's level is the number of players in its tier or a lower one.
Eigen::ArrayXi levels_of(const Eigen::MatrixXd& points) {
  Eigen::ArrayXXi reaches = (points.array() > 0).cast<int>();
  reaches.matrix().diagonal().setOnes();
  for (Eigen::Index via = 0; via < reaches.rows(); ++via) {
    for (Eigen::Index from = 0; from < reaches.rows(); ++from) {
      reaches.row(from) = reaches.row(from).max(reaches(from, via) * reaches.row(via));
    }
  }
  return reaches.rowwise().sum();
}

/// As in a single match, each tier counts as a quarter of a point short of sweeping the next.
Eigen::MatrixXd short_of_sweeps(Eigen::MatrixXd points, const Eigen::ArrayXi& levels) {
  const auto tier_size = [&](Eigen::Index player) { return (levels == levels[player]).count(); };
  for (Eigen::Index winner = 0; winner < levels.size(); ++winner) {
    for (Eigen::Index loser = 0; loser < levels.size(); ++loser) {
      if (levels[winner] - tier_size(winner) == levels[loser]) {
        const double share =
            sweep_shortfall / static_cast<double>(tier_size(winner) * tier_size(loser));
        points(winner, loser) -= share;
        points(loser, winner) += share;
      }
    }
  }
  return points;
}

/// How many of the likelihood's deviations a 95% interval of the contrast must reach. The
/// likelihood takes games for independent and decisive. But draws and swapped sides make results
/// steadier than that, and a player's luck with an opening follows it into every match. So this
/// measures how much the contrast really varies from opening to opening.
double reach_for(const Eigen::VectorXd& contrast, const BradleyTerry& fit,
                 std::span<const Encounter> encounters, const Eigen::ArrayXi& levels) {
  // With few openings or few upsets that measure is noisy, and these pull it to the likelihood's.
  constexpr double prior_openings = 5;
  constexpr double prior_upsets = 2;

  const Eigen::VectorXd influence = fit.influence(contrast);
  Eigen::ArrayXd by_opening = Eigen::ArrayXd::Zero(std::ssize(encounters.front().half_points));
  double expected = 0;
  double heaviest = 0;
  for (const auto& [a, b, result, half_points] : encounters) {
    const double pull = influence[a] - influence[b];
    const auto halves =
        Eigen::Array<std::uint8_t, Eigen::Dynamic, 1>::Map(half_points.data(), by_opening.size());
    by_opening += pull * std::sqrt(distinct_share(result)) *
                  ((halves.cast<double>() / 2) - (2 * result.all.score()));
    expected += levels[a] == levels[b] ? pull * pull * fit.variance(a, b) : 0;
    heaviest = std::max(heaviest, pull * pull);
  }
  const auto freedom = static_cast<double>(by_opening.size() - 1);
  const double seen = by_opening.square().sum() * (freedom + 1) / std::max(1.0, freedom);
  const double ratio = (seen + (prior_upsets * heaviest)) / (expected + (prior_upsets * heaviest));
  // The prior leaves the blend as steady as a measure with this many degrees of freedom.
  const double steadiness = std::pow(freedom + prior_openings, 2) / std::max(1.0, freedom);
  return student_reach(usual_miss, steadiness) *
         std::sqrt(((freedom * ratio) + prior_openings) / (freedom + prior_openings));
}

}  // namespace

std::vector<Rating> rate_field(int players, std::span<const Encounter> encounters,
                               std::optional<int> anchor) {
  const Eigen::MatrixXd points = points_between(players, encounters);
  const Eigen::ArrayXi levels = levels_of(points);
  const BradleyTerry fit(short_of_sweeps(points, levels));
  const Eigen::VectorXd zero = anchor ? Eigen::VectorXd::Unit(players, *anchor).eval()
                                      : Eigen::VectorXd::Constant(players, 1.0 / players);
  std::vector<Rating> ratings(players, {.low = 0, .high = 0});
  for (int player = 0; player < players; ++player) {
    if (player == anchor) {
      continue;
    }
    const Eigen::VectorXd contrast = Eigen::VectorXd::Unit(players, player) - zero;
    const double reach = reach_for(contrast, fit, encounters, levels);
    Rating& rating = ratings[player] = {.estimate = elo_per_logit * contrast.dot(fit.strengths())};
    // The interval is open on one side if the zero rests on a player of a tier on the other.
    if (!(zero.array() > 0 && levels > levels[player]).any()) {
      rating.low = -elo_per_logit * fit.highest(-contrast, reach);
    }
    if (!(zero.array() > 0 && levels < levels[player]).any()) {
      rating.high = elo_per_logit * fit.highest(contrast, reach);
    }
  }
  return ratings;
}

}  // namespace c4
