#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lab/config/config.hpp"
#include "lab/config/needs.hpp"
#include "lab/config/settings.hpp"

namespace c4 {

/// Whether the arms of an experiment may differ in a key.
enum class Scope : std::uint8_t { run, arm };

/// A config key. Parsing, errors, the resolved config and the reference page all come from these.
struct Option {
  std::string key;
  Scope scope = Scope::arm;
  bool is_fixed = false;  ///< for the life of a run; the others may change on resume
  std::string accepts;
  std::string help;
  std::vector<Need> needs;
  std::function<void(Config&, const Setting&)> read;
  std::function<std::string(const Config&)> write;
};

/// While one key has a certain value, others have these defaults.
struct OtherDefaults {
  std::string key;
  std::string value;
  std::vector<std::pair<std::string, std::string>> defaults;
};

/// An entry may bring a later one into force.
std::span<const OtherDefaults> other_defaults();

const Option& option_named(std::string_view key);

/// Keys of one section stand together.
std::span<const Option> all_options();

}  // namespace c4
