#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace c4 {

/// Text that stays text in HTML or SVG.
inline std::string html(std::string_view text) {
  return escaped(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}});
}

}  // namespace c4
