#pragma once

#include <span>
#include <string>
#include <vector>

#include "lab/config/config.hpp"
#include "lab/config/settings.hpp"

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

/// A resolved config is an experiment's if it has arms.
RunKind kind_of(std::span<const Setting> settings);

/// Throws InputError, naming the key and where it was set, unless the config can run.
Plan make_plan(const ConfigSource& source, RunKind kind);

/// The plan of a resolved config.
Plan read_plan(const std::string& yaml, std::string_view source);

}  // namespace c4
