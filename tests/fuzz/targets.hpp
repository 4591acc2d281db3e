#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace c4::fuzz {

/// One of our parsers, and the use of what it accepts.
struct Parser {
  std::string_view name;
  std::vector<std::string> (*samples)();  ///< inputs that it accepts
  void (*read)(const std::string& input);
  bool opens_a_run = false;  ///< which is slow, and passes over much damage

  /// False if the input is refused as bad input. Any other exception is a fault, and passes.
  [[nodiscard]] bool accepts(const std::string& input) const;
};

std::span<const Parser> parsers();

/// A safetensors file with a newline in place of its header's length, which a change to the header
/// would otherwise have to match.
std::string without_length(const std::string& file);
std::string with_length(std::string input);

}  // namespace c4::fuzz
