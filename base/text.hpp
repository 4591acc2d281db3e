#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/lists.hpp"

namespace c4 {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

/// Without a byte order mark. Throws InputError for UTF-16, and for what is no text.
std::string_view utf8_text(std::string_view bytes);

/// The user's text in quotes, fit for a message: shortened, with control characters escaped.
std::string quote(std::string_view text);

/// The text with each of these characters replaced.
std::string escaped(std::string_view text, const std::map<char, std::string_view>& escapes);

/// The text as one word of a shell command, in quotes if it needs them.
std::string shell_word(const std::string& text);

/// The number of insertions, deletions and replacements that turn one word into the other.
std::size_t edit_distance(std::string_view from, std::string_view to);

/// 78000 as "78,000".
std::string with_commas(std::uint64_t count);

/// "a, b and c". Past 12 items, the rest are only counted.
std::string listed(std::span<const std::string> items);

/// Each sentence on a line of its own, after the prefix.
std::string lines(std::string_view prefix, std::span<const std::string> sentences);

/// The name, or if it is taken "name (2)", and so on.
std::string unlike(std::span<const std::string> taken, const std::string& name);

/// "1 game", "78,000 games".
std::string counted(std::uint64_t count, std::string_view noun);

/// Python modules as one text, without their imports from each other and from `__future__`.
std::string joined_python(const std::vector<std::string_view>& modules);

using Rows = std::vector<std::vector<std::string>>;

/// Columns padded to line up: the first to the left, the others to the right.
std::string aligned(const Rows& rows);

/// A text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string csv_text_field(std::string text);

}  // namespace c4
