#include "lab/extra_files.hpp"

#include "base/files.hpp"
#include "lab/report/report.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {

void ExtraFiles::write(const char* name,
                       const std::function<void(const std::filesystem::path&)>& to_file) {
  try {
    to_file(folder_ / name);
  } catch (const std::runtime_error& error) {
    if (failed_.insert(name).second) {
      console_.warn(fmt::format("{} is not up to date: {}", name, error.what()));
    }
  }
}

void ExtraFiles::write_report() {
  write(report_file_name, [&](const auto& file) {
    replace_file(file, report_page(std::array{folder_}), Flush::to_system);
  });
}

}  // namespace c4
