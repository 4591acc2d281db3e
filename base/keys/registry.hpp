#pragma once

#include "base/keys/option.hpp"

/// Registers the kind that a function returns. That is defined as `extern`, and needs no header.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define C4_KIND(Kind, function) \
  [] {                          \
    extern Kind function();     \
    return function();          \
  }()

namespace c4 {

/// What a trainer, a learner or a network adds to configs.
struct KindKeys {
  /// They do nothing under another kind, and setting one then gives a warning.
  std::vector<Option> own;
  /// Keys or sections that are declared elsewhere, and do nothing unless the kind names them here.
  std::vector<std::string> shared;
  /// For any keys, in place of their usual defaults.
  std::vector<std::pair<std::string, std::string>> defaults;
  /// In place of those, with `network.from`: steps that suit a beginner would wreck a trained
  /// model.
  std::vector<std::pair<std::string, std::string>> defaults_from_a_model;
  /// Throws KeyClash.
  void (*check)(const ConfigParts&) = nullptr;
};

/// The kinds that a name can choose from.
template <class Kind>
struct Registry {
  std::vector<Kind> kinds;

  /// Null if there is none.
  [[nodiscard]] const Kind* find(std::string_view name) const {
    const auto found = std::ranges::find(kinds, name, &Kind::name);
    return found == kinds.end() ? nullptr : &*found;
  }

  /// Throws InputError, listing the kinds, if there is none.
  [[nodiscard]] const Kind& at(std::string_view name) const {
    const Kind* kind = find(name);
    return kind != nullptr ? *kind : kinds[place_among(names(), name)];
  }

  [[nodiscard]] std::vector<std::string_view> names() const { return mapped(kinds, &Kind::name); }

  /// For the key that chooses.
  [[nodiscard]] codecs::Codec<std::string_view> codec() const {
    return codecs::plain<std::string_view>(
        fmt::format("`{}`", fmt::join(names(), "`, `")),
        [this](std::string_view text) { return at(lower_case(trimmed(text))).name; },
        [](std::string_view name) { return std::string(name); });
  }
};

}  // namespace c4
