#pragma once

#include <filesystem>
#include <functional>
#include <set>

#include "lab/console.hpp"

namespace c4 {

/// The files in a run's folder that training can do without. If one fails, there is one warning.
class ExtraFiles {
 public:
  ExtraFiles(std::filesystem::path folder, Console& console)
      : folder_(std::move(folder)), console_(console) {}

  void write(const char* name, const std::function<void(const std::filesystem::path&)>& to_file);
  void write_report();

 private:
  std::filesystem::path folder_;
  Console& console_;
  std::set<std::string> failed_;
};

}  // namespace c4
