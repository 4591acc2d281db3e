#include "base/keys/codecs.hpp"

namespace c4::codecs {
namespace {

std::string number_text(double value) { return fmt::format("{}", value); }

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
      [=](std::string_view text) { return parse_number(text, low, high); }, number_text);
}

Codec<double> share() { return plain<double>("0 to 1, or a percentage", parse_share, number_text); }

Codec<double> duration() { return plain<double>("a duration", parse_duration, exact_duration); }

Codec<bool> yes_or_no() {
  return plain<bool>("`true`, `false`", parse_yes_or_no,
                     [](bool value) { return value ? "true" : "false"; });
}

}  // namespace c4::codecs
