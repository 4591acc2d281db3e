#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lab/config/config.hpp"

namespace c4 {

/// A config being filled in. It remembers where each key was set, so that errors can say.
class Draft {
 public:
  void apply(const Setting& setting);
  [[nodiscard]] bool has(std::string_view key) const;

  /// With only the keys that were set.
  [[nodiscard]] const Config& config() const { return config_; }

  /// Fills in the default budget, and the unit of an interval that has none.
  void settle_schedule();

  /// The config, with the defaults that depend on other keys.
  [[nodiscard]] Config completed() const;

  /// Undoes completed() for a resolved config, so that those defaults follow other keys again.
  [[nodiscard]] Draft without_defaults() const;

  /// Throws InputError, blaming whichever of the keys was set last.
  [[noreturn]] void refuse(const std::vector<std::string>& keys, std::string_view cause) const;

 private:
  struct Place {
    std::string key;
    std::string text;  ///< "run.yaml, line 4: arms.a.seed"
    bool is_in_a_preset = false;
  };

  /// Whether it was last set there.
  [[nodiscard]] bool is_in_a_preset(std::string_view key) const;
  void settle_unit(std::string_view key, Interval& interval) const;

  Config config_;
  std::vector<Place> places_;
};

}  // namespace c4
