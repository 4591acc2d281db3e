#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/keys/codecs.hpp"

/// Turns YAML and `--set` into flat lists of keys and texts. Knows nothing of what keys mean.
namespace c4 {

/// Throws InputError for broken YAML, and for what YAML readers disagree on: a tab indent, a key
/// given twice, a second document.
std::vector<Setting> read_settings(const std::string& yaml, std::string_view source);

/// Reads the KEY=VALUE of one `--set`.
std::vector<Setting> read_override(std::string_view assignment);

}  // namespace c4
