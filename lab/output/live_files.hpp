#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/clocks.hpp"
#include "lab/context.hpp"
#include "lab/run/results.hpp"
#include "lab/store/held_folder.hpp"

namespace c4 {

struct Whereabouts {
  fs::path folder;
  std::optional<fs::path> report;
  std::string report_error;  ///< if the disk refused that
};

/// The files in a run's folder that training can do without. If one fails, there is one warning.
class LiveFiles {
 public:
  LiveFiles(HeldFolder folder, Context& context) : folder_(std::move(folder)), context_(context) {}

  /// May be called often, and writes once a second.
  void write_progress(std::optional<double> seconds_left, std::span<const ArmSpent> arms = {},
                      const Budget& budget = {});
  void write_report();
  void remove(const char* name);

  [[nodiscard]] Whereabouts whereabouts() const;

 private:
  /// Returns whether it worked.
  bool attempt(const char* name, const std::function<void(const fs::path&)>& action);

  HeldFolder folder_;
  Context& context_;
  std::map<std::string, std::string> failures_;
  bool has_report_ = false;
  Throttle progress_{.least_pause = 1};
};

}  // namespace c4
