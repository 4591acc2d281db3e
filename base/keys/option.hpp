#pragma once

#include "base/keys/codecs.hpp"
#include "base/keys/config_parts.hpp"

/// Where a key's value is kept, as in `C4_FIELD(GeneticSettings, mutation.rate)`.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define C4_FIELD(Part, member) [](auto& all) -> auto& { return all.template of<Part>().member; }

namespace c4 {

/// What must hold for a key to do anything.
struct Need {
  std::string text;  ///< "a cull above 0"
  /// The key that stands in the way, or nothing.
  std::function<std::string(const ConfigParts&)> unmet_by;
};

/// That `key`, which is kept in this part, has a value for which `is_met`.
template <class Part>
Need need(const char* key, const char* text, bool (*is_met)(const Part&)) {
  return {text, [=](const ConfigParts& all) { return is_met(all.of<Part>()) ? "" : key; }};
}

/// Whoever writes one of these, as other libraries have it, is pointed to the key.
struct AlsoCalled {
  std::vector<std::string> names;
};

/// A config key. Parsing, errors, the resolved config and the reference page all come from these.
struct Option {
  std::string key;
  std::string accepts;
  std::string help;
  std::function<void(ConfigParts&, const Setting&)> read;
  std::function<std::string(const ConfigParts&)> write;
  std::optional<NumberRange> range;  ///< if its value is one number
  bool is_fixed = false;             ///< it cannot change on resume
  bool is_run_wide = false;          ///< the arms of an experiment cannot differ in it
  bool is_for_updates = false;       ///< it does nothing unless members learn from their games

  bool is_function = false;  ///< it names a function, which only a call from Python can bring

  std::vector<Need> needs;  ///< the broadest first
  std::vector<std::string> other_names;

  void add(Need need) { needs.push_back(std::move(need)); }
  void add(AlsoCalled other) { other_names = std::move(other.names); }
  void add(bool Option::* mark) { this->*mark = true; }
};

inline constexpr auto fixed = &Option::is_fixed;
inline constexpr auto run_wide = &Option::is_run_wide;
inline constexpr auto for_updates = &Option::is_for_updates;
inline constexpr auto a_function = &Option::is_function;

/// The default is that of the field. The `marks` are any of those, needs and other names.
template <class Field, class Value>
Option option(const char* key, Field field, const codecs::Codec<Value>& codec, const char* help,
              const auto&... marks) {
  Option made{.key = key,
              .accepts = codec.accepts,
              .help = help,
              .read = [=](ConfigParts& all, const Setting& text) { field(all) = codec.read(text); },
              .write = [=](const ConfigParts& all) { return codec.write(field(all)); },
              .range = codec.range};
  (made.add(marks), ...);
  return made;
}

/// Keys whose values do not agree. The user is shown where the last of them was set.
struct KeyClash : InputError {
  KeyClash(std::vector<std::string> blamed, std::string_view cause)
      : InputError("{}", cause), keys(std::move(blamed)) {}

  std::vector<std::string> keys;  ///< or with a dot at the end, sections
};

/// Whether the key is one of these, or is in one that ends in a dot.
inline bool is_among(const std::string& key, std::span<const std::string> names) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    return name.ends_with('.') ? key.starts_with(name) : key == name;
  });
}

}  // namespace c4
