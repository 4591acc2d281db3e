#include "arena/ratings.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include <Eigen/Cholesky>

namespace c4 {
namespace {

constexpr double elo_per_logit = 400 / std::numbers::ln10;

/// Newton's method on the Bradley-Terry likelihood, in logits. `scores` are each encounter's for a.
Eigen::VectorXd fit(std::span<const Encounter> encounters, std::span<const double> scores,
                    Eigen::VectorXd strengths) {
  const Eigen::Index players = strengths.size();
  for (int iteration = 0; iteration < 200; ++iteration) {
    Eigen::VectorXd slope = Eigen::VectorXd::Zero(players);
    // The constant holds the mean, which the likelihood leaves free, at zero.
    Eigen::MatrixXd curvature = Eigen::MatrixXd::Ones(players, players);
    for (std::size_t i = 0; i < encounters.size(); ++i) {
      const auto& [a, b, result] = encounters[i];
      const auto games = static_cast<double>(result.all.games());
      const double expected = 1 / (1 + std::exp(strengths[b] - strengths[a]));
      const double surprise = games * (short_of_a_sweep(scores[i], games) - expected);
      const double weight = games * expected * (1 - expected);
      slope[a] += surprise;
      slope[b] -= surprise;
      curvature(a, a) += weight;
      curvature(b, b) += weight;
      curvature(a, b) -= weight;
      curvature(b, a) -= weight;
    }
    const Eigen::VectorXd step = curvature.ldlt().solve(slope);
    const double length = step.lpNorm<Eigen::Infinity>();
    strengths += step / std::max(1.0, 2 * length);
    if (length < 1e-7) {
      break;
    }
  }
  return strengths;
}

/// A score that the match could as well have had: a draw from the Dirichlet posterior of its
/// distinct pairs. Half a pair won and half a pair lost are the prior, so a sweep varies too.
double resampled_score(const MatchResult& match, std::mt19937_64& random) {
  const double distinct =
      2 * static_cast<double>(match.distinct_pairs) / static_cast<double>(match.all.games());
  double points = 0;
  double total = 0;
  for (std::size_t i = 0; i < match.pairs.size(); ++i) {
    const double count =
        (static_cast<double>(match.pairs.at(i)) * distinct) + (i % 4 == 0 ? 0.5 : 0);
    const double weight = count > 0 ? std::gamma_distribution<double>(count)(random) : 0;
    points += weight * static_cast<double>(i) / 4;
    total += weight;
  }
  return points / total;
}

}  // namespace

std::vector<Elo> rate(int players, std::span<const Encounter> encounters) {
  constexpr int resamples = 2000;
  constexpr int tail = resamples / 40;
  std::vector<double> scores(encounters.size());
  std::ranges::transform(encounters, scores.begin(),
                         [](const Encounter& encounter) { return encounter.result.all.score(); });
  const Eigen::VectorXd best = fit(encounters, scores, Eigen::VectorXd::Zero(players));

  std::mt19937_64 random(encounters.size());
  Eigen::MatrixXd refits(resamples, players);
  for (int sample = 0; sample < resamples; ++sample) {
    std::ranges::transform(encounters, scores.begin(), [&](const Encounter& encounter) {
      return resampled_score(encounter.result, random);
    });
    refits.row(sample) = fit(encounters, scores, best);
  }
  std::vector<Elo> ratings;
  for (int player = 0; player < players; ++player) {
    const std::span spread(refits.col(player).data(), resamples);
    std::ranges::sort(spread);
    ratings.push_back(
        {.estimate = elo_per_logit * best[player],
         .low = elo_per_logit * std::min(best[player], spread[tail]),
         .high = elo_per_logit * std::max(best[player], spread[resamples - 1 - tail])});
  }
  return ratings;
}

}  // namespace c4
