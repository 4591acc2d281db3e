#include "lab/output/live_files.hpp"

#include "base/files.hpp"
#include "lab/output/records.hpp"
#include "lab/output/report/report.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {

bool LiveFiles::attempt(const char* name, const std::function<void(const fs::path&)>& action) {
  const fs::path file = folder_ / name;
  try {
    action(file);
    return true;
  } catch (const std::runtime_error& error) {
    if (failures_.insert_or_assign(name, message_of(error)).second) {
      context_.warn(fmt::format("{} is not up to date: {}", name, message_of(error)));
    }
    return false;
  }
}

void LiveFiles::write_progress(std::optional<double> seconds_left, std::span<const ArmSpent> arms,
                               const Budget& budget) {
  progress_.run([&] {
    Json json{{"seconds_left", record(seconds_left)}};
    for (const auto& [name, spent] : arms) {
      json["arms"][name] =
          joined(record(spent), {{"share_used", std::min(1.0, budget.share_used(spent))}});
    }
    attempt(progress_file_name,
            [&](const auto& file) { replace_file(file, json_text(json), Flush::to_system); });
  });
}

void LiveFiles::write_report() {
  has_report_ = attempt(report_file_name, [&](const auto& file) {
    replace_file(file, report_page(std::array{folder_.path()}), Flush::to_system);
  });
}

void LiveFiles::remove(const char* name) {
  attempt(name, [](const auto& file) { fs::remove(file); });
}

Whereabouts LiveFiles::whereabouts() const {
  if (has_report_) {
    return {.folder = folder_.name(), .report = folder_.name() / report_file_name};
  }
  // A folder in the report's place is someone's choice, and no fault of the disk.
  const bool is_refused =
      failures_.contains(report_file_name) && !fs::is_directory(folder_ / report_file_name);
  return {.folder = folder_.name(),
          .report_error = is_refused ? failures_.at(report_file_name) : ""};
}

}  // namespace c4
