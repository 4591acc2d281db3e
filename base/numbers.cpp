#include "base/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace c4 {
namespace {

struct TimeUnit {
  double seconds;
  std::array<std::string_view, 5> words;  // the first is the one we write
};

constexpr double day = 86400;
constexpr std::array<TimeUnit, 6> time_units{{
    {.seconds = 7 * day, .words = {"w", "week", "weeks"}},
    {.seconds = day, .words = {"d", "day", "days"}},
    {.seconds = 3600, .words = {"h", "hr", "hrs", "hour", "hours"}},
    {.seconds = 60, .words = {"m", "min", "mins", "minute", "minutes"}},
    {.seconds = 1, .words = {"s", "sec", "secs", "second", "seconds"}},
    {.seconds = 0.001, .words = {"ms", "millisecond", "milliseconds"}},
}};

void refuse_comma(std::string_view text) {
  if (text.find(',') != std::string_view::npos) {
    throw InputError("the comma in {} is ambiguous; write decimals as 0.001 and thousands as 1000",
                     quote(text));
  }
}

double required_number(std::string_view text) {
  refuse_comma(text);
  const std::optional<double> number = as_number(text);
  if (!number) {
    throw InputError("{} is not a number", quote(text));
  }
  return *number;
}

/// Splits off the leading characters that belong to the set.
std::string_view take(std::string_view& text, std::string_view set) {
  const std::string_view front = text.substr(0, text.find_first_not_of(set));
  text = trimmed(text.substr(front.size()));
  return front;
}

}  // namespace

std::optional<double> as_number(std::string_view text) {
  std::string digits(trimmed(text));
  std::erase(digits, '_');
  const char* begin = digits.data() + (digits.starts_with('+') ? 1 : 0);
  const char* end = digits.data() + digits.size();
  double number = 0;
  const auto [stop, error] = std::from_chars(begin, end, number);
  if (error != std::errc{} || stop != end || !std::isfinite(number)) {
    return std::nullopt;
  }
  return number;
}

double parse_number(std::string_view text, double low, double high) {
  const double number = required_number(text);
  if (number < low || number > high) {
    throw InputError("{} is out of range; it must be from {} to {}", number, low, high);
  }
  return number;
}

std::int64_t parse_whole_number(std::string_view text, std::int64_t low, std::int64_t high) {
  const double number = parse_number(text, static_cast<double>(low), static_cast<double>(high));
  if (number != std::floor(number)) {
    throw InputError("{} is not a whole number", number);
  }
  // 2.000 is two thousand in much of the world.
  if (trimmed(text).ends_with(".000")) {
    throw InputError("{} is ambiguous; write a whole number without a dot", quote(text));
  }
  return static_cast<std::int64_t>(number);
}

double parse_share(std::string_view text) {
  text = trimmed(text);
  if (text.ends_with('%')) {
    return parse_number(text.substr(0, text.size() - 1), 0, 100) / 100;
  }
  if (const double number = required_number(text); number > 1 && number <= 100) {
    throw InputError("{0} is out of range; it must be from 0 to 1 (for {0}%, write {1:g})", number,
                     number / 100);
  }
  return parse_number(text, 0, 1);
}

double parse_duration(std::string_view text) {
  refuse_comma(text);
  if (const auto number = as_number(text)) {
    throw InputError("{0} has no unit; write {0}s, {0}m, {0}h or {0}d", *number);
  }
  const std::string lower = lower_case(trimmed(text));
  double seconds = 0;
  std::string_view rest = lower;
  do {
    const std::optional<double> amount = as_number(take(rest, "0123456789._"));
    const std::string_view word = take(rest, "abcdefghijklmnopqrstuvwxyz");
    const auto* unit = std::ranges::find_if(
        time_units, [&](const TimeUnit& candidate) { return contains(candidate.words, word); });
    if (!amount || word.empty() || unit == time_units.end()) {
      throw InputError("{} is not a duration such as 90s, 10m, 1h30m or 20d", quote(text));
    }
    seconds += *amount * unit->seconds;
  } while (!rest.empty());
  if (seconds < shortest_duration || seconds > longest_duration) {
    throw InputError("{} is out of range; it must be from 1ms to 3650d", quote(text));
  }
  return seconds;
}

std::string exact_duration(double seconds) {
  for (const TimeUnit& unit : std::span(time_units).subspan(1, 3)) {
    if (std::fmod(seconds, unit.seconds) == 0) {
      return fmt::format("{}{}", seconds / unit.seconds, unit.words[0]);
    }
  }
  return fmt::format("{}s", seconds);
}

std::string rough_duration(double seconds) {
  if (seconds < 9.95) {
    return fmt::format("{:.1f}s", seconds);
  }
  for (std::size_t i = 1; time_units.at(i).seconds > 1; ++i) {
    const TimeUnit& large = time_units.at(i);
    const TimeUnit& small = time_units.at(i + 1);
    if (std::round(seconds) >= large.seconds) {
      const auto [whole, rest] = std::lldiv(std::llround(seconds / small.seconds),
                                            std::llround(large.seconds / small.seconds));
      return rest == 0 ? fmt::format("{}{}", whole, large.words[0])
                       : fmt::format("{}{} {}{}", whole, large.words[0], rest, small.words[0]);
    }
  }
  return fmt::format("{:.0f}s", seconds);
}

std::string rough_size(double bytes) {
  constexpr std::array units{"kB", "MB", "GB", "TB"};
  std::size_t unit = 0;
  bytes /= 1000;
  while (bytes >= 999.5 && unit + 1 < units.size()) {
    bytes /= 1000;
    ++unit;
  }
  return fmt::format("{:.{}f} {}", bytes, bytes < 10 ? 1 : 0, units.at(unit));
}

}  // namespace c4
