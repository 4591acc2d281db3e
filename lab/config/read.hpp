#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/keys/codecs.hpp"
#include "base/user_code.hpp"
#include "engine/board_size.hpp"

/// The first step from a config to a plan: its text becomes a list of keys.
namespace c4 {

/// Throws InputError for broken YAML, and for what YAML readers disagree on: a tab indent, a key
/// given twice, a second document.
std::vector<Setting> read_settings(const std::string& yaml, std::string_view source);

/// A line for each key, with its last value. It reads back to the same settings.
std::string settings_yaml(std::span<const Setting> settings);

/// Whether c4lab wrote them, with every default filled in.
bool is_resolved(std::span<const Setting> settings);

/// Reads the KEY=VALUE of one `--set`.
std::vector<Setting> read_override(std::string_view assignment);

/// The text of each file in configs/, by its name without `.yaml`.
const std::map<std::string, std::string>& presets();

struct ConfigSource {
  std::string name;  ///< the run's, unless a setting names it
  std::vector<Setting> settings;
  std::vector<Setting> overrides;
  std::vector<Setting> tuning;  ///< those of both under `tune`, which only that command reads
  bool is_preset = false;
  bool is_stored = false;  ///< then the players that it names need not be there any more
  std::vector<std::string> arms_so_far;  ///< of a stored study, if known; any other is new
  UserCode code;                         ///< what the functions among its values stand for
};

/// Reads a file, or else a preset.
ConfigSource read_config(const std::string& file_or_preset,
                         std::span<const Setting> overrides = {});

/// For keys that are in no file.
ConfigSource given_config(std::vector<Setting> settings, std::span<const Setting> overrides);

/// The board that it is for, whichever that is. Throws InputError for one that is out of range.
BoardSize board_of(const ConfigSource& source);

/// The text of a preset. Throws InputError, listing the presets, if there is none of this name.
const std::string& preset_text(const std::string& name);

}  // namespace c4
