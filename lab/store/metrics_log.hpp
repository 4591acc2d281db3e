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
#include "lab/store/results.hpp"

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
  /// With `names_pairs`, TensorBoard gets a group for each pair of arms.
  explicit MetricsLog(std::function<fs::path()> folder, bool names_pairs = false)
      : folder_(std::move(folder)), names_pairs_(names_pairs) {}

  /// Cuts the log back to a length that flush() gave, 0 for a new run. Returns false if it was
  /// shorter, so that rows are lost.
  bool open(std::uint64_t length, double seconds_trained);

  /// Replaces the log with these lines, and starts a TensorBoard file with them.
  void begin_with(std::span<const std::string> lines, double seconds_trained);

  /// The row has an `event`, and what was spent: its own, or each arm's under `arms`.
  void append(const Json& row) const;

  /// Puts the log safely on the disk, and returns its length.
  [[nodiscard]] std::uint64_t flush() const;

 private:
  [[nodiscard]] std::string scalars_of(Json row) const;

  std::function<fs::path()> folder_;
  bool names_pairs_;
  std::string events_name_;
  double start_time_ = 0;  // as if the run had never paused
};

void remove_tensorboard_files(const fs::path& folder);

/// The rows of a folder's log, in today's format. They are all that are whole, unless `most` of
/// each event, evenly spaced, will do.
std::vector<Json> logged_rows(const fs::path& folder, std::size_t most = SIZE_MAX);

/// The matches between a seed's arms.
std::vector<NamedMatch> logged_matches(const fs::path& seed_folder);

/// The row of each comparison in an arm's log.
std::vector<DiagnosisRow> diagnosis_rows(const fs::path& folder);

void write_progress(const fs::path& folder, const LiveProgress& progress);
/// Empty if the run has just ended.
LiveProgress read_progress(const fs::path& folder);

// The records of a TensorBoard event file. Times are seconds since 1970.

std::string tensorboard_header(double time);

/// Each number in the object, at any depth, as a scalar tagged `group/key/key`.
std::string tensorboard_scalars(double time, std::uint64_t step, const std::string& group,
                                const Json& numbers);

}  // namespace c4
