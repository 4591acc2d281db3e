#pragma once

#include <span>

#include "lab/config/settings.hpp"

/// The first step from a config to a plan: its text becomes a list of keys.
namespace c4 {

struct ConfigSource {
  std::string name;  ///< the run's, unless a setting names it
  std::vector<Setting> settings;
  std::vector<Setting> overrides;
  bool is_preset = false;
  bool is_stored = false;  ///< then the players that it names need not be there any more
};

/// Reads a file, or else a preset, and the KEY=VALUE of each `--set`.
ConfigSource read_config(const std::string& file_or_preset, std::span<const std::string> overrides);

/// The text of a preset. Throws InputError, listing the presets, if there is none of this name.
const std::string& preset_text(const std::string& name);

}  // namespace c4
