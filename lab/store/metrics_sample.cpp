#include "lab/store/metrics_sample.hpp"

#include <map>
#include <vector>

#include "lab/store/metrics_log.hpp"

namespace c4 {
namespace {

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
