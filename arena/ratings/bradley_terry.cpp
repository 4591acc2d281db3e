#include "arena/ratings/bradley_terry.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <Eigen/Cholesky>

namespace c4 {
namespace {

/// The constant holds the mean, which the likelihood leaves free, where it is.
Eigen::LDLT<Eigen::MatrixXd> factorised(const Eigen::MatrixXd& curvature) {
  return Eigen::LDLT<Eigen::MatrixXd>((curvature.array() + 1).matrix());
}

}  // namespace

BradleyTerry::BradleyTerry(Eigen::MatrixXd points)
    : points_(std::move(points)), strengths_(Eigen::VectorXd::Zero(points_.rows())) {
  Shape top = climb(strengths_, nullptr);
  curvature_ = std::move(top.curvature);
  log_likelihood_ = top.log_likelihood;
}

BradleyTerry::Shape BradleyTerry::shape_at(const Eigen::VectorXd& strengths) const {
  const Eigen::Index players = strengths.size();
  Shape shape{.slope = Eigen::VectorXd::Zero(players),
              .curvature = Eigen::MatrixXd::Zero(players, players)};
  for (Eigen::Index one = 0; one < players; ++one) {
    for (Eigen::Index another = 0; another < one; ++another) {
      // With the stronger first, the odds of an upset cannot overflow.
      const auto [a, b] =
          strengths[one] > strengths[another] ? std::pair(one, another) : std::pair(another, one);
      const double lead = strengths[a] - strengths[b];
      const double odds = std::exp(-lead);
      const double upset = odds / (1 + odds);
      const double games = points_(a, b) + points_(b, a);
      shape.log_likelihood -= (games * std::log1p(odds)) + (points_(b, a) * lead);
      const double surprise = (games * upset) - points_(b, a);
      shape.slope[a] += surprise;
      shape.slope[b] -= surprise;
      shape.curvature(a, b) = shape.curvature(b, a) = -games * upset * (1 - upset);
    }
  }
  shape.curvature.diagonal() = -shape.curvature.rowwise().sum().eval();
  return shape;
}

/// Newton's method, with a step that is halved until it leads uphill.
BradleyTerry::Shape BradleyTerry::climb(Eigen::VectorXd& strengths,
                                        const Eigen::VectorXd* held) const {
  constexpr double longest_step = 4;
  constexpr double negligible_gain = 1e-8;
  Shape here = shape_at(strengths);
  for (;;) {
    const auto curvature = factorised(here.curvature);
    Eigen::VectorXd step = curvature.solve(here.slope);
    if (held != nullptr) {
      const Eigen::VectorXd along = curvature.solve(*held);
      step -= along * (held->dot(step) / held->dot(along));
    }
    step /= std::max(1.0, step.lpNorm<Eigen::Infinity>() / longest_step);
    for (;; step /= 2) {
      if (!(step.dot(here.slope) > negligible_gain)) {
        return here;
      }
      if (Shape there = shape_at(strengths + step); there.log_likelihood > here.log_likelihood) {
        here = std::move(there);
        strengths += step;
        break;
      }
    }
  }
}

Eigen::VectorXd BradleyTerry::influence(const Eigen::VectorXd& contrast) const {
  return factorised(curvature_).solve(contrast);
}

double BradleyTerry::highest(const Eigen::VectorXd& contrast, double reach) const {
  const Eigen::VectorXd pull = influence(contrast);
  const double variance = contrast.dot(pull);
  Eigen::VectorXd strengths = strengths_;
  double value = contrast.dot(strengths_) + (reach * std::sqrt(variance));
  // The fall is convex in the contrast, so Newton's method overshoots once and then closes in.
  for (int iteration = 0; iteration < 100; ++iteration) {
    strengths += pull * ((value - contrast.dot(strengths)) / variance);
    const Shape top = climb(strengths, &contrast);
    const double excess = log_likelihood_ - top.log_likelihood - (reach * reach / 2);
    if (std::abs(excess) < 1e-3) {
      break;
    }
    const Eigen::VectorXd along = factorised(top.curvature).solve(contrast);
    value += excess * contrast.dot(along) / top.slope.dot(along);
  }
  return value;
}

}  // namespace c4
