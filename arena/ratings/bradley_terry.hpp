#pragma once

#include <Eigen/Core>

namespace c4 {

/// The likelihood of a cross-table, if a player whose strength is d above another's scores
/// 1 / (1 + e^-d) of their points. A `contrast` is a weighted sum of strengths whose weights add up
/// to zero, such as one player's strength minus another's.
class BradleyTerry {
 public:
  /// `points(a, b)` is what a took from b. Every group of players must have dropped some points to
  /// the others, or no strengths would fit best.
  explicit BradleyTerry(Eigen::MatrixXd points);

  /// The likeliest, with a mean of zero.
  [[nodiscard]] const Eigen::VectorXd& strengths() const { return strengths_; }

  /// The variance of the points between two players, if their games were independent and decisive.
  [[nodiscard]] double variance(int a, int b) const { return -curvature_(a, b); }

  /// How far one more point for each player would move the contrast.
  [[nodiscard]] Eigen::VectorXd influence(const Eigen::VectorXd& contrast) const;

  /// The highest that the contrast can be before twice the log-likelihood falls by reach^2, with
  /// all strengths refitted. If the likelihood is a bell curve, that is `reach` deviations up.
  [[nodiscard]] double highest(const Eigen::VectorXd& contrast, double reach) const;

 private:
  struct Shape {
    double log_likelihood = 0;
    Eigen::VectorXd slope;
    Eigen::MatrixXd curvature;
  };

  [[nodiscard]] Shape shape_at(const Eigen::VectorXd& strengths) const;
  /// Moves the strengths to the top, with the `held` contrast unchanged, and returns its shape.
  Shape climb(Eigen::VectorXd& strengths, const Eigen::VectorXd* held) const;

  Eigen::MatrixXd points_;
  Eigen::VectorXd strengths_;
  Eigen::MatrixXd curvature_;
  double log_likelihood_ = 0;
};

}  // namespace c4
