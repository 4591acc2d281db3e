#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/json.hpp"
#include "lab/run/results.hpp"
#include "lab/store/held_folder.hpp"

namespace c4 {

// A run keeps the record of each of its first 256 steps, cycles and comparisons, and then of
// 128 more for each doubling of their count.

inline constexpr std::uint64_t records_per_doubling = 128;

constexpr bool is_kept(std::uint64_t n) {
  return n % std::max<std::uint64_t>(1, std::bit_floor(n) / records_per_doubling) == 0;
}

/// About how many of the first `n` are kept.
inline double count_kept(double n) {
  constexpr double density = records_per_doubling;
  return n <= 2 * density ? n : density * (1 + std::log2(n / density));
}

/// A folder's metrics.jsonl, and the TensorBoard file that mirrors it.
class MetricsLog {
 public:
  explicit MetricsLog(HeldFolder folder) : folder_(std::move(folder)) {}

  /// Cuts the log back to a length that flush() gave, 0 for a new run, and starts a TensorBoard
  /// file with what remains. Returns false if the log was shorter, so that rows are lost.
  bool open(std::uint64_t length, double seconds_trained);

  /// The row has an `event`, and what was spent: its own, or each arm's under `arms`.
  void append(const Json& row) const;

  /// Puts the log safely on the disk, and returns its length.
  [[nodiscard]] std::uint64_t flush() const;

 private:
  [[nodiscard]] std::string scalars_of(Json row) const;

  HeldFolder folder_;
  std::string events_name_;
  double start_time_ = 0;  // as if the run had never paused
};

/// Calls `visit` with each line of a folder's log, if it has one, that ends in a newline.
void read_metric_lines(const fs::path& folder,
                       const std::function<void(const std::string&)>& visit);

/// Found without parsing, so that only the rows that are wanted need that.
std::string event_of(const std::string& line);

/// The row of each comparison in an experiment's log, which is its match.
std::vector<NamedMatch> match_rows(const fs::path& folder);

/// The row of each comparison in an arm's log.
std::vector<DiagnosisRow> diagnosis_rows(const fs::path& folder);

/// The rows of a run's metrics: all of them, or up to `most` of each event, evenly spaced.
Json sample_metrics(const fs::path& folder, std::size_t most);

// The records of a TensorBoard event file. Times are seconds since 1970.

std::string tensorboard_header(double time);

/// Each number in the object, at any depth, as a scalar tagged `group/key/key`.
std::string tensorboard_scalars(double time, std::uint64_t step, const std::string& group,
                                const Json& numbers);

}  // namespace c4
