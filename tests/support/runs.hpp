#pragma once

#include <sstream>

#include "base/files.hpp"
#include "lab/config/plan.hpp"
#include "lab/output/summary_record.hpp"
#include "lab/run/run.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {

/// Runs a preset quietly with these settings changed, and returns its summary.
inline Json run_preset(const std::string& preset, const std::filesystem::path& folder,
                       const std::vector<std::string>& sets) {
  const RunKind kind = trainers().find(preset) != nullptr ? RunKind::train : RunKind::experiment;
  Console console(Console::Style::silent);
  const std::atomic<bool> stop = false;
  return record(
      run(new_run(make_plan(read_config(preset, sets), kind), folder), {}, console, stop).summary);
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
