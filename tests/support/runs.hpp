#pragma once

#include <sstream>

#include "lab/commands/runs.hpp"
#include "lab/output/summary_record.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {

/// From the KEY=VALUE of each.
inline std::vector<Setting> overrides_of(const std::vector<std::string>& sets) {
  std::vector<Setting> overrides;
  for (const std::string& set : sets) {
    append(overrides, read_override(set));
  }
  return overrides;
}

/// Runs a preset quietly with these settings changed, and returns its summary.
inline Json run_preset(const std::string& preset, const std::filesystem::path& folder,
                       const std::vector<std::string>& sets) {
  const RunKind kind = trainers().find(preset) != nullptr ? RunKind::train : RunKind::experiment;
  Context context;
  return record(start({{preset, {}, overrides_of(sets), folder}, kind}, context).ending.summary);
}

inline std::string contents(const std::filesystem::path& file) {
  return read_file(file, 1U << 30U);
}

inline std::vector<Json> metric_rows(const std::filesystem::path& folder, std::string_view event) {
  std::vector<Json> rows;
  std::istringstream lines(contents(folder / "metrics.jsonl"));
  for (std::string line; std::getline(lines, line);) {
    if (const Json row = Json::parse(line); row["event"] == event) {
      rows.push_back(row);
    }
  }
  return rows;
}

}  // namespace c4
