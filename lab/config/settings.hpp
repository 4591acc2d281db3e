#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Turns YAML and `--set` into flat lists of keys and texts. Knows nothing of what keys mean.
namespace c4 {

struct Setting {
  std::string key;                  ///< dotted: `genetic.mutation.rate`
  std::vector<std::string> values;  ///< one for a plain value, none for a key left empty
  bool is_list = false;             ///< in a sweep, its values may be lists too, as text
  std::string where;                ///< for messages: "run.yaml, line 4"
};

/// Throws InputError for broken YAML, and for what YAML readers disagree on: a tab indent, a key
/// given twice, a second document.
std::vector<Setting> read_settings(const std::string& yaml, std::string_view source);

/// Reads the KEY=VALUE of one `--set`.
std::vector<Setting> read_override(std::string_view assignment);

}  // namespace c4
