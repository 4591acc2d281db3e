#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace c4 {

/// What an arm has used. The clocks run only while it trains.
struct Spent {
  std::uint64_t steps = 0;
  std::uint64_t games = 0;
  std::uint64_t moves = 0;
  std::uint64_t evaluations = 0;
  double train_seconds = 0;
  double cpu_seconds = 0;
};

Spent scaled(const Spent& spent, double factor);

/// What each arm may use. The first limit to run out ends its training.
struct Budget {
  static constexpr double rounding_slack = 1e-9;  ///< or 30% of the games could be 2.999... tenths

  std::optional<double> time;
  std::optional<double> cpu;
  std::optional<std::uint64_t> games;

  /// 1 or more once it has run out.
  [[nodiscard]] double share_used(const Spent& spent) const;

  [[nodiscard]] Budget times(double factor) const;

  /// "1m of training or 5,000 games".
  [[nodiscard]] std::string describe() const;

  bool operator==(const Budget&) const = default;
};

/// A budget that a run has had.
struct PastBudget {
  Budget budget;
  bool is_flat = false;  ///< the rate stayed low through what this one added

  bool operator==(const PastBudget&) const = default;
};

/// `time=1m games=5000`, and back.
std::string exact_budget(const PastBudget& past);
PastBudget parse_budget(std::string_view text);

/// How the learning rate falls to a share of itself.
struct Decay {
  double to = 1;
  Budget length;  ///< if the user chose one: the rate falls once, and then stays low

  /// Then the rate falls over the first budget, and again over each extension.
  [[nodiscard]] bool follows_the_budget() const { return to < 1 && length == Budget{}; }

  /// `budgets` are all that the run has had. `fall_began` moves up whenever one of them runs out.
  [[nodiscard]] double rate_share(const Spent& spent, std::span<const PastBudget> budgets,
                                  Spent& fall_began) const;
};

/// How often something happens in a run.
struct Interval {
  enum class Unit : std::uint8_t { never, seconds, games, percent, unstated };

  Unit unit = Unit::never;
  double amount = 0;

  /// For an arm whose budget is so many times the run's.
  [[nodiscard]] Interval times(double factor) const;

  /// How many of these intervals an arm has been through.
  [[nodiscard]] double elapsed(const Spent& spent, const Budget& budget) const;
};

/// `10s`, `5000 games`, `25%` of the budget, `never`, or a bare number, whose unit is `unstated`.
Interval parse_interval(std::string_view text);
std::string exact_interval(const Interval& interval);

}  // namespace c4
