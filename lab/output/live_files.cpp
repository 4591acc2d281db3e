#include "lab/output/live_files.hpp"

#include "base/clocks.hpp"
#include "base/files.hpp"
#include "lab/output/report/report.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {

bool LiveFiles::attempt(const char* name,
                        const std::function<void(const std::filesystem::path&)>& action) {
  const std::filesystem::path file = folder_ / name;
  try {
    action(file);
    return true;
  } catch (const std::runtime_error& error) {
    if (failures_.insert_or_assign(name, message_of(error)).second) {
      console_.warn(fmt::format("{} is not up to date: {}", name, message_of(error)));
    }
    return false;
  }
}

void LiveFiles::write_progress(std::optional<double> seconds_left, const Json& more) {
  if (wall_clock() < next_progress_) {
    return;
  }
  next_progress_ = wall_clock() + 1;
  const Json progress =
      joined({{"seconds_left", seconds_left ? Json(*seconds_left) : Json()}}, more);
  attempt(progress_file_name,
          [&](const auto& file) { replace_file(file, json_text(progress), Flush::to_system); });
}

void LiveFiles::write_report() {
  has_report_ = attempt(report_file_name, [&](const auto& file) {
    replace_file(file, report_page(std::array{folder_.path()}), Flush::to_system);
  });
}

void LiveFiles::remove(const char* name) {
  attempt(name, [](const auto& file) { std::filesystem::remove(file); });
}

Json LiveFiles::whereabouts() const {
  const std::filesystem::path name = folder_.name();
  Json places{{"folder", name.string()},
              {"report", has_report_ ? Json((name / report_file_name).string()) : Json()}};
  // A folder in the report's place is someone's choice, and no fault of the disk.
  if (!has_report_ && failures_.contains(report_file_name) &&
      !std::filesystem::is_directory(folder_ / report_file_name)) {
    places["report_error"] = failures_.at(report_file_name);
  }
  return places;
}

}  // namespace c4
