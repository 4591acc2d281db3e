#include "base/keys/codecs.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <nlohmann/json.hpp>

namespace c4::codecs {
namespace {

std::string number_text(double value) { return fmt::format("{}", value); }

/// A JSON string is also a YAML one.
std::string quoted_text(const std::string& text) { return nlohmann::json(text).dump(); }

std::string parse_free_text(const std::string& text, std::size_t longest_text) {
  const auto is_control = [](unsigned char byte) { return std::iscntrl(byte) != 0; };
  if (text.empty() || text.size() > longest_text || std::ranges::any_of(text, is_control)) {
    throw InputError("it must be one line of 1 to {} bytes", longest_text);
  }
  try {
    quoted_text(text);
  } catch (const nlohmann::json::exception&) {
    throw InputError("{} is not UTF-8 text; save the file as UTF-8", quote(text));
  }
  return text;
}

bool parse_yes_or_no(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  if (word == "true" || word == "yes" || word == "on") {
    return true;
  }
  if (word == "false" || word == "no" || word == "off") {
    return false;
  }
  throw InputError("{} is neither true nor false", quote(text));
}

}  // namespace

const std::string& single(const Setting& setting) {
  if (setting.is_list) {
    throw InputError("it takes one value, not a list");
  }
  if (setting.values.empty()) {
    throw InputError("it has no value");
  }
  return setting.values.front();
}

Codec<double> number(double low, double high) {
  return plain<double>(
      fmt::format("{} to {}", low, high),
      [=](std::string_view text) { return parse_number(text, low, high); }, number_text,
      NumberRange{.low = low, .high = high});
}

Codec<double> share() {
  return plain<double>("0 to 1, or a percentage", parse_share, number_text, NumberRange{.high = 1});
}

Codec<double> duration() { return plain<double>("a duration", parse_duration, exact_duration); }

Codec<std::string> text(std::size_t longest) {
  return plain<std::string>(
      fmt::format("text, up to {} bytes", with_commas(longest)),
      [=](const std::string& given) { return parse_free_text(given, longest); }, quoted_text);
}

Codec<std::optional<std::string>> from_python() {
  using Name = std::optional<std::string>;
  const auto parse = [](const std::string& name) -> Name {
    if (lower_case(name) == "none") {
      return std::nullopt;
    }
    if (name.find('#') == std::string::npos) {
      throw InputError(
          "it takes a function, which only a call from Python can give; see docs/python.md");
    }
    return parse_free_text(name, longest_path);
  };
  return plain<Name>("a function from Python, or `none`", parse,
                     [](const Name& name) { return name ? quoted_text(*name) : "none"; });
}

Codec<bool> yes_or_no() {
  return plain<bool>("`true`, `false`", parse_yes_or_no,
                     [](bool value) { return value ? "true" : "false"; });
}

}  // namespace c4::codecs

namespace c4 {

double NumberRange::nearest(double value) const {
  return std::clamp(
      is_whole ? std::round(value) : as_number(fmt::format("{:.3g}", value)).value_or(value), low,
      high);
}

}  // namespace c4
