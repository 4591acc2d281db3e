#pragma once

#include <fmt/ranges.h>

#include "base/input_error.hpp"
#include "base/names.hpp"
#include "base/text.hpp"

namespace c4 {

/// Throws InputError, listing the words, if this is none of them.
inline std::size_t place_among(std::span<const std::string_view> words, std::string_view word) {
  if (!contains(words, word)) {
    throw InputError("{} is not one of: {}", quote(word), fmt::join(words, ", "));
  }
  return std::ranges::find(words, word) - words.begin();
}

template <class Enum, std::size_t Count>
Enum parse_word(const Names<Enum, Count>& names, std::string_view word) {
  return static_cast<Enum>(place_among(names.words, word));
}

}  // namespace c4
