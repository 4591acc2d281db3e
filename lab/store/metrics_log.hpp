#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "base/files.hpp"
#include "base/json.hpp"
#include "lab/run/summary.hpp"
#include "lab/store/held_folder.hpp"

namespace c4 {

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

}  // namespace c4
