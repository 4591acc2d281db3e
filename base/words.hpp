#pragma once

#include <fmt/ranges.h>

#include "base/input_error.hpp"
#include "base/names.hpp"
#include "base/text.hpp"

namespace c4 {

/// Throws InputError, listing the words, if this is none of them.
template <class Enum, std::size_t Count>
Enum parse_word(const Names<Enum, Count>& names, std::string_view word) {
  if (const std::optional<Enum> value = names.find(word)) {
    return *value;
  }
  throw InputError("{} is not one of: {}", quote(word), fmt::join(names.words, ", "));
}

}  // namespace c4
