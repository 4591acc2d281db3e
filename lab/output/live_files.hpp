#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/json.hpp"
#include "lab/output/console.hpp"
#include "lab/store/held_folder.hpp"

namespace c4 {

/// The files in a run's folder that training can do without. If one fails, there is one warning.
class LiveFiles {
 public:
  LiveFiles(HeldFolder folder, Console& console) : folder_(std::move(folder)), console_(console) {}

  /// May be called often, and writes once a second.
  void write_progress(std::optional<double> seconds_left, const Json& more = Json::object());
  void write_report();
  void remove(const char* name);

  /// The run's `folder`, its `report` or null, and a `report_error` if the disk refused that.
  [[nodiscard]] Json whereabouts() const;

 private:
  /// Returns whether it worked.
  bool attempt(const char* name, const std::function<void(const std::filesystem::path&)>& action);

  HeldFolder folder_;
  Console& console_;
  std::map<std::string, std::string> failures_;
  bool has_report_ = false;
  double next_progress_ = 0;
};

}  // namespace c4
