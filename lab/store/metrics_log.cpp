#include "lab/store/metrics_log.hpp"

#include <ctime>
#include <fstream>
#include <map>

#include <fmt/format.h>

#include "lab/output/records.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

constexpr std::string_view events_prefix = "events.out.tfevents.";
constexpr std::string_view events_suffix = ".c4lab";

template <class Row>
bool add_if_whole(std::vector<Row>& rows, const std::string& line) {
  try {
    rows.push_back(from_record<Row>(Json::parse(line)));
    return true;
  } catch (const Json::exception&) {
    return false;
  }
}

/// Keeps evenly spaced lines of however many it is given, and always the last.
class Sample {
 public:
  void add(const std::string& line, std::size_t most) {
    if (seen_++ % stride_ == 0) {
      kept_.push_back(line);
    }
    last_ = line;
    if (kept_.size() == most / 2 * 2) {
      for (std::size_t i = 1; i < most / 2; ++i) {
        kept_[i] = std::move(kept_[2 * i]);
      }
      kept_.resize(most / 2);
      stride_ *= 2;
    }
  }

  void append_rows_to(Json& rows) {
    if (kept_.back() != last_) {
      kept_.push_back(last_);
    }
    for (const std::string& line : kept_) {
      if (Json row = Json::parse(line, nullptr, false); row.is_object()) {
        rows.push_back(std::move(row));
      }
    }
  }

 private:
  std::vector<std::string> kept_;
  std::string last_;
  std::size_t seen_ = 0;
  std::size_t stride_ = 1;
};

}  // namespace

bool MetricsLog::open(std::uint64_t length, double seconds_trained) {
  const std::time_t now = std::time(nullptr);
  start_time_ = static_cast<double>(now) - seconds_trained;
  std::uint64_t kept = 0;
  std::string events = tensorboard_header(start_time_);
  // Written anew, since the file may be a link that a copy of the run shares.
  OutputFile log(folder_ / metrics_file_name, OutputFile::Name::own);
  read_metric_lines(folder_.path(), [&](const std::string& line) {
    if (kept < length) {
      kept += line.size() + 1;
      log.write(line + '\n');
      events += scalars_of(Json::parse(line, nullptr, false));
    }
  });
  log.finish();

  // A file that TensorBoard has open must never shrink, so each start gets a new one.
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder_.path()), {})) {
    const std::string name = file.filename().string();
    if (name.starts_with(events_prefix) && name.ends_with(events_suffix)) {
      fs::remove(file);
    }
  }
  events_name_ = fmt::format("{}{}{}", events_prefix, now, events_suffix);
  replace_file(folder_ / events_name_, events, Flush::to_system);
  return kept >= length;
}

std::string MetricsLog::scalars_of(Json row) const {
  try {
    const std::string event = row.at("event");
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
  append_to_file(folder_ / metrics_file_name, json_text(row));
  append_to_file(folder_ / events_name_, scalars_of(row));
}

std::uint64_t MetricsLog::flush() const {
  append_to_file(folder_ / metrics_file_name, "", Flush::to_disk);
  return fs::file_size(folder_ / metrics_file_name);
}

void read_metric_lines(const fs::path& folder,
                       const std::function<void(const std::string&)>& visit) {
  std::ifstream file(folder / metrics_file_name, std::ios::binary);
  for (std::string line; std::getline(file, line) && !file.eof();) {
    visit(line);
  }
}

std::vector<NamedMatch> match_rows(const fs::path& folder) {
  std::vector<NamedMatch> rows;
  read_metric_lines(folder, [&](const std::string& line) {
    if (event_of(line) == "comparison") {
      add_if_whole(rows, line);
    }
  });
  return rows;
}

std::vector<DiagnosisRow> diagnosis_rows(const fs::path& folder) {
  std::vector<DiagnosisRow> rows;
  const std::set<std::string_view> nouns = cycle_nouns();
  std::string cycle;  // the first release left their number out of a diagnosis
  read_metric_lines(folder, [&](const std::string& line) {
    const std::string event = event_of(line);
    cycle = nouns.contains(event) ? line : cycle;
    if (event == "diagnosis" && add_if_whole(rows, line) && !rows.back().diagnosis.cycles) {
      if (const Json latest = Json::parse(cycle, nullptr, false); latest.is_object()) {
        const std::string_view noun = *nouns.find(event_of(cycle));
        rows.back().diagnosis.cycles = {noun, latest.value(noun, std::uint64_t{0})};
      }
    }
  });
  return rows;
}

std::string event_of(const std::string& line) {
  constexpr std::string_view key = "\"event\"";
  const std::size_t place = line.find(key);
  const std::size_t start = place == std::string::npos ? place : line.find('"', place + key.size());
  return start == std::string::npos ? ""
                                    : line.substr(start + 1, line.find('"', start + 1) - start - 1);
}

Json sample_metrics(const fs::path& folder, std::size_t most) {
  std::map<std::string, Sample> samples;
  read_metric_lines(folder,
                    [&](const std::string& line) { samples[event_of(line)].add(line, most); });
  Json rows = Json::array();
  for (auto& [event, sample] : samples) {
    sample.append_rows_to(rows);
  }
  return rows;
}

}  // namespace c4
