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

}  // namespace c4::fuzz
