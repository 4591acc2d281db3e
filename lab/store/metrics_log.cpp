#include "lab/store/metrics_log.hpp"

#include <ctime>
#include <fstream>
#include <map>

#include <fmt/format.h>

#include "lab/store/upgrade.hpp"

namespace c4 {
namespace {

constexpr std::string_view events_prefix = "events.out.tfevents.";
constexpr std::string_view events_suffix = ".c4lab";

/// The log's lines, but for a last one that a kill has cut short.
std::vector<std::string> lines_of(const fs::path& folder) {
  std::vector<std::string> lines;
  std::ifstream file(folder / metrics_file_name, std::ios::binary);
  for (std::string line; std::getline(file, line) && !file.eof();) {
    lines.push_back(line + '\n');
  }
  return lines;
}

/// Found without parsing, so that only the rows that are wanted need that.
std::string event_of(const std::string& line) {
  constexpr std::string_view key = "\"event\"";
  const std::size_t place = line.find(key);
  const std::size_t start = place == std::string::npos ? place : line.find('"', place + key.size());
  return start == std::string::npos ? ""
                                    : line.substr(start + 1, line.find('"', start + 1) - start - 1);
}

/// Of one event, or of all if that is empty. Past `most` of an event it keeps every second, or
/// every third and so on, and always the last.
std::vector<Json> read_rows(const fs::path& folder, std::string_view wanted, std::size_t most) {
  const std::vector<std::string> lines = lines_of(folder);
  const std::set<std::string_view> nouns = cycle_nouns();
  std::map<std::string, std::size_t> counts;
  for (const std::string& line : lines) {
    ++counts[event_of(line)];
  }
  std::map<std::string, std::size_t> seen;
  std::string_view cycle;
  std::vector<Json> rows;
  for (const std::string& line : lines) {
    const std::string event = event_of(line);
    const std::size_t number = seen[event]++;
    cycle = nouns.contains(event) ? line : cycle;
    if ((wanted.empty() || event == wanted) &&
        (number % (1 + (counts[event] / most)) == 0 || number + 1 == counts[event])) {
      if (Json row = Json::parse(line, nullptr, false); row.is_object() && row["event"] == event) {
        upgrade_row(rows.emplace_back(std::move(row)), cycle);
      }
    }
  }
  return rows;
}

template <class Row>
std::vector<Row> those_that_are_whole(const std::vector<Json>& rows) {
  std::vector<Row> whole;
  for (const Json& row : rows) {
    try {
      whole.push_back(from_record<Row>(row));
    } catch (const Json::exception&) {  // NOLINT(bugprone-empty-catch)
      // A row that someone has edited is no reason not to read the rest.
    }
  }
  return whole;
}

}  // namespace

bool MetricsLog::open(std::uint64_t length, double seconds_trained) {
  const std::vector<std::string> lines = lines_of(folder_());
  std::size_t count = 0;
  std::uint64_t kept = 0;
  while (count < lines.size() && kept < length) {
    kept += lines[count++].size();
  }
  begin_with(std::span(lines).first(count), seconds_trained);
  return kept >= length;
}

void MetricsLog::begin_with(std::span<const std::string> lines, double seconds_trained) {
  const std::time_t now = std::time(nullptr);
  start_time_ = static_cast<double>(now) - seconds_trained;
  std::string events = tensorboard_header(start_time_);
  for (const std::string& line : lines) {
    events += scalars_of(Json::parse(line, nullptr, false));
  }
  // Written anew, since the file may be a link that a copy of the run shares.
  replace_file(folder_() / metrics_file_name, fmt::to_string(fmt::join(lines, "")));
  // A file that TensorBoard has open must never shrink, so each start gets a new one.
  remove_tensorboard_files(folder_());
  events_name_ = fmt::format("{}{}{}", events_prefix, now, events_suffix);
  replace_file(folder_() / events_name_, events, Flush::to_system);
}

void remove_tensorboard_files(const fs::path& folder) {
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    const std::string name = file.filename().string();
    if (name.starts_with(events_prefix) && name.ends_with(events_suffix)) {
      fs::remove(file);
    }
  }
}

std::string MetricsLog::scalars_of(Json row) const {
  try {
    const std::string event =
        row.at("event").get<std::string>() +
        (names_pairs_ ? fmt::format("/{} against {}", row.value("a", ""), row.value("b", "")) : "");
    const auto spent = from_record<Spent>(
        row.contains("arms") && !row["arms"].empty() ? row["arms"].front() : row);
    for (const char* key : {"steps", "games", "moves", "cpu_seconds", "train_seconds", "arms"}) {
      row.erase(key);
    }
    return tensorboard_scalars(start_time_ + spent.train_seconds, spent.games, event, row);
  } catch (const Json::exception&) {
    return "";  // a row that someone has edited is no reason not to resume
  }
}

void MetricsLog::append(const Json& row) const {
  append_to_file(folder_() / metrics_file_name, json_text(row));
  append_to_file(folder_() / events_name_, scalars_of(row));
}

std::uint64_t MetricsLog::flush() const {
  append_to_file(folder_() / metrics_file_name, "", Flush::to_disk);
  return fs::file_size(folder_() / metrics_file_name);
}

std::vector<Json> logged_rows(const fs::path& folder, std::size_t most) {
  return read_rows(folder, "", most);
}

std::vector<NamedMatch> logged_matches(const fs::path& seed_folder) {
  std::vector<Json> rows = read_rows(seed_folder, "comparison", SIZE_MAX);
  upgrade_matches(rows, seed_folder);
  return those_that_are_whole<NamedMatch>(rows);
}

std::vector<DiagnosisRow> diagnosis_rows(const fs::path& folder) {
  std::vector rows = those_that_are_whole<DiagnosisRow>(read_rows(folder, "diagnosis", SIZE_MAX));
  upgrade_diagnoses(rows);
  return rows;
}

void write_progress(const fs::path& folder, const LiveProgress& progress) {
  replace_file(folder / progress_file_name, json_text(record(progress)), Flush::to_system);
}

LiveProgress read_progress(const fs::path& folder) try {
  return from_record<LiveProgress>(read_json_object(folder / progress_file_name));
} catch (const InputError&) {
  return {};
}

}  // namespace c4
