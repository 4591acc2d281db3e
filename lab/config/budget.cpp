#include "lab/config/budget.hpp"

#include <cmath>
#include <sstream>
#include <vector>

#include <fmt/ranges.h>

#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

namespace c4 {

Spent scaled(const Spent& spent, double factor) {
  const auto count = [&](std::uint64_t each) {
    return static_cast<std::uint64_t>(
        std::round(std::min(1e18, static_cast<double>(each) * factor)));
  };
  return {.steps = count(spent.steps),
          .games = count(spent.games),
          .moves = count(spent.moves),
          .evaluations = count(spent.evaluations),
          .train_seconds = spent.train_seconds * factor,
          .cpu_seconds = spent.cpu_seconds * factor};
}

double Budget::share_used(const Spent& spent) const {
  return std::max({time ? spent.train_seconds / *time : 0, cpu ? spent.cpu_seconds / *cpu : 0,
                   games ? static_cast<double>(spent.games) / static_cast<double>(*games) : 0});
}

Budget Budget::times(double factor) const {
  const auto seconds = [&](std::optional<double> limit) {
    return limit ? std::optional(std::clamp(*limit * factor, shortest_duration, longest_duration))
                 : limit;
  };
  const double count =
      std::clamp<double>(static_cast<double>(games.value_or(1)) * factor, 1, largest_whole_number);
  return {.time = seconds(time),
          .cpu = seconds(cpu),
          .games = games ? std::optional<std::uint64_t>(std::llround(count)) : games};
}

std::string Budget::describe() const {
  std::vector<std::string> limits;
  if (time) {
    limits.push_back(rough_duration(*time) + " of training");
  }
  if (cpu) {
    limits.push_back(rough_duration(*cpu) + " of processor time");
  }
  if (games) {
    limits.push_back(counted(*games, "game"));
  }
  return fmt::format("{}", fmt::join(limits, " or "));
}

std::string exact_budget(const PastBudget& past) {
  const Budget& budget = past.budget;
  const std::string text = (budget.time ? " time=" + exact_duration(*budget.time) : "") +
                           (budget.cpu ? " cpu=" + exact_duration(*budget.cpu) : "") +
                           (budget.games ? fmt::format(" games={}", *budget.games) : "");
  return std::string(trimmed(text)) + (past.is_flat ? " flat" : "");
}

PastBudget parse_budget(std::string_view text) {
  PastBudget past;
  Budget& budget = past.budget;
  std::istringstream limits{std::string(text)};
  for (std::string limit; limits >> limit;) {
    const std::string amount = limit.substr(limit.find('=') + 1);
    if (limit.starts_with("time=")) {
      budget.time = parse_duration(amount);
    } else if (limit.starts_with("cpu=")) {
      budget.cpu = parse_duration(amount);
    } else if (limit.starts_with("games=")) {
      budget.games = parse_whole_number(amount, 1, largest_whole_number);
    } else if (limit == "flat") {
      past.is_flat = true;
    } else {
      throw InputError("{} is not a limit such as time=1m, cpu=1m or games=5000", quote(limit));
    }
  }
  return past;
}

double Decay::rate_share(const Spent& spent, std::span<const PastBudget> budgets,
                         Spent& fall_began) const {
  if (!follows_the_budget()) {
    return std::lerp(1.0, to, std::min(1.0, length.share_used(spent)));
  }
  if (std::ranges::any_of(budgets, [&](const PastBudget& past) {
        return past.budget.share_used(fall_began) < 1 && past.budget.share_used(spent) >= 1;
      })) {
    fall_began = spent;
  }
  double share = 1;
  bool is_falling = false;
  for (const auto& [budget, is_flat] : budgets) {
    const double before = budget.share_used(fall_began);
    if (before < 1 && is_flat) {
      return is_falling ? share : to;
    }
    if (before < 1) {
      is_falling = true;
      const double done = (budget.share_used(spent) - before) / (1 - before);
      // A short extension starts lower, so as not to shake what has settled, and stays there
      // longer.
      const double height = std::sqrt(1 - before) * std::pow(1 - done, 1 - (before / 2));
      share = std::min(share, std::lerp(1.0, to, before > 0 ? 1 - height : done));
    }
  }
  return share;
}

Interval Interval::times(double factor) const {
  if (unit == Unit::games) {
    return {unit, static_cast<double>(*Budget{.games = amount}.times(factor).games)};
  }
  return unit == Unit::seconds ? Interval{unit, *Budget{.time = amount}.times(factor).time} : *this;
}

double Interval::elapsed(const Spent& spent, const Budget& budget) const {
  switch (unit) {
    case Unit::seconds:
      return spent.train_seconds / amount;
    case Unit::games:
      return static_cast<double>(spent.games) / amount;
    case Unit::percent:
      return (100 * budget.share_used(spent) / amount) + Budget::rounding_slack;
    default:
      return 0;
  }
}

Interval parse_interval(std::string_view text) {
  using Unit = Interval::Unit;
  const std::string lower = lower_case(trimmed(text));
  const auto games = [](std::string_view count) {
    return static_cast<double>(parse_whole_number(count, 1, largest_whole_number));
  };
  if (lower == "never") {
    return {};
  }
  if (lower.ends_with('%')) {
    return {.unit = Unit::percent,
            .amount = parse_number(lower.substr(0, lower.size() - 1), 0.001, 100)};
  }
  if (lower.ends_with("games") || lower.ends_with("game")) {
    return {.unit = Unit::games, .amount = games(lower.substr(0, lower.rfind("game")))};
  }
  if (as_number(lower).value_or(0) >= 1) {
    return {.unit = Unit::unstated, .amount = games(lower)};
  }
  if (as_number(lower) || lower.find_first_of("0123456789") == std::string::npos) {
    throw InputError("{} is not an interval such as 10s, 25%, 5000 games or never", quote(text));
  }
  return {.unit = Unit::seconds, .amount = parse_duration(text)};
}

std::string exact_interval(const Interval& interval) {
  switch (interval.unit) {
    case Interval::Unit::never:
      return "never";
    case Interval::Unit::seconds:
      return exact_duration(interval.amount);
    case Interval::Unit::percent:
      return fmt::format("{}%", interval.amount);
    default:
      return fmt::format("{:.0f} games", interval.amount);
  }
}

}  // namespace c4
