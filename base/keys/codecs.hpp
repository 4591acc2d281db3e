#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/numbers.hpp"
#include "base/words.hpp"

namespace c4 {

/// A key with its text, as the user wrote it.
struct Setting {
  std::string key;                  ///< dotted: `genetic.mutation.rate`
  std::vector<std::string> values;  ///< one for a plain value, none for a key left empty
  bool is_list = false;             ///< in a sweep, its values may be lists too, as text
  std::string where;                ///< for messages: "run.yaml, line 4"
  bool is_in_a_preset = false;
};

/// The values that a numeric key accepts.
struct NumberRange {
  double low = 0;
  double high = 0;
  bool is_whole = false;

  /// The nearest of them, to 3 digits.
  [[nodiscard]] double nearest(double value) const;
};

/// The kinds of value that config keys take.
namespace codecs {

template <class Value>
struct Codec {
  std::string accepts;                             ///< for the reference page
  std::function<Value(const Setting&)> read;       ///< throws InputError with the cause
  std::function<std::string(const Value&)> write;  ///< YAML that reads back to the same value
  std::optional<NumberRange> range;                ///< if the value is one number
};

/// The setting's one value.
const std::string& single(const Setting& setting);

/// A codec for one plain value.
template <class Value, class Parse, class Write>
Codec<Value> plain(std::string accepts, Parse parse, Write write,
                   std::optional<NumberRange> range = {}) {
  return {std::move(accepts), [=](const Setting& setting) { return parse(single(setting)); }, write,
          range};
}

template <class Whole>
Codec<Whole> whole(std::int64_t low, std::int64_t high = largest_whole_number) {
  return {
      high == largest_whole_number ? fmt::format("a whole number from {}", low)
                                   : fmt::format("{} to {}", low, with_commas(high)),
      [=](const Setting& setting) {
        return static_cast<Whole>(parse_whole_number(single(setting), low, high));
      },
      [](Whole value) { return std::to_string(value); },
      NumberRange{
          .low = static_cast<double>(low), .high = static_cast<double>(high), .is_whole = true}};
}

template <class Enum, std::size_t Count>
Codec<Enum> one_of(const Names<Enum, Count>& names) {
  return {fmt::format("`{}`", fmt::join(names.words, "`, `")),
          [=](const Setting& setting) {
            return parse_word(names, lower_case(trimmed(single(setting))));
          },
          [=](Enum value) { return std::string(names.of(value)); }};
}

template <class Value>
Codec<std::optional<Value>> or_none(const Codec<Value>& codec) {
  return {codec.accepts + ", or `none`",
          [=](const Setting& setting) -> std::optional<Value> {
            if (setting.values.empty() || lower_case(single(setting)) == "none") {
              return std::nullopt;
            }
            return codec.read(setting);
          },
          [=](const std::optional<Value>& value) { return value ? codec.write(*value) : "none"; }};
}

Codec<double> number(double low, double high);
Codec<double> share();
Codec<double> duration();
Codec<bool> yes_or_no();

inline constexpr std::size_t longest_path = 4096;

/// One line, of up to so many bytes.
Codec<std::string> text(std::size_t longest);

/// A name in the call's UserCode. Its key is marked `a_function`.
Codec<std::optional<std::string>> from_python();

}  // namespace codecs
}  // namespace c4
