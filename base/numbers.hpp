#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// Numbers and durations as people write them. The parsers throw InputError with the cause.
namespace c4 {

/// Whole numbers up to this size survive a double, and so a JSON reader, exactly.
inline constexpr std::int64_t largest_whole_number = (std::int64_t{1} << 53U) - 1;

/// A finite decimal number: `0.001`, `1e-3`, `1_000_000`, `010` (ten). Empty for anything else.
std::optional<double> as_number(std::string_view text);

double parse_number(std::string_view text, double low, double high);
std::int64_t parse_whole_number(std::string_view text, std::int64_t low, std::int64_t high);

/// From 0 to 1, also written as a percentage.
double parse_share(std::string_view text);

inline constexpr double shortest_duration = 0.001;
inline constexpr double longest_duration = 3650.0 * 24 * 3600;

/// Seconds, from `90s`, `1h30m`, `1.5 hours` or `20 days`; from a millisecond to ten years.
double parse_duration(std::string_view text);

/// Text that parse_duration reads back to the same number: "20d", "90s".
std::string exact_duration(double seconds);

/// Rounded for people: "4.2s", "1m 30s", "19d 23h".
std::string rough_duration(double seconds);

/// "154 MB", "2.3 GB".
std::string rough_size(double bytes);

}  // namespace c4
