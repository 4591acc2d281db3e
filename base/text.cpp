#include "base/text.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "base/input_error.hpp"

namespace c4 {
namespace {

constexpr std::size_t longest_echo = 80;

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lower;
}

std::string_view utf8_text(std::string_view bytes) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.find('\0') != std::string_view::npos) {
    throw InputError("this is UTF-16 or is not text; save it as UTF-8");
  }
  return bytes.substr(bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::string quote(std::string_view text) {
  return fmt::format("{:?}{}", text.substr(0, longest_echo),
                     text.size() > longest_echo ? "..." : "");
}

std::string escaped(std::string_view text, const std::map<char, std::string_view>& escapes) {
  std::string safe;
  for (const char& letter : text) {
    safe += escapes.contains(letter) ? escapes.at(letter) : std::string_view(&letter, 1);
  }
  return safe;
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("/._-").find(letter) != std::string::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) {
    return text;
  }
  return '\'' + escaped(text, {{'\'', "'\\''"}}) + '\'';
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string with_commas(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string listed(std::span<const std::string> items) {
  constexpr std::size_t most = 12;
  std::string text;
  for (std::size_t i = 0; i < std::min(most, items.size()); ++i) {
    const char* separator = i + 1 == items.size() ? " and " : ", ";
    text += (i == 0 ? "" : separator) + items[i];
  }
  return items.size() > most ? fmt::format("{} and {} more", text, items.size() - most) : text;
}

std::string lines(std::string_view prefix, std::span<const std::string> sentences) {
  std::string text;
  for (const std::string& sentence : sentences) {
    text += fmt::format("{}{}\n", prefix, sentence);
  }
  return text;
}

std::string unlike(std::span<const std::string> taken, const std::string& name) {
  std::string free = name;
  for (int number = 2; contains(taken, free); ++number) {
    free = fmt::format("{} ({})", name, number);
  }
  return free;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string joined_python(const std::vector<std::string_view>& modules) {
  std::string text;
  for (const std::string_view source : modules) {
    std::istringstream lines{std::string(source)};
    for (std::string line; std::getline(lines, line);) {
      text += line.starts_with("from .") || line.starts_with("from __future__") ? "" : line + '\n';
    }
    text += '\n';
  }
  return text;
}

std::string aligned(const Rows& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("{:<{}}", row.front(), widths.front());
    for (std::size_t i = 1; i < row.size(); ++i) {
      text += fmt::format("  {:>{}}", row[i], widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string csv_text_field(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) {
    text.insert(0, "'");
  }
  return '"' + escaped(text, {{'"', "\"\""}}) + '"';
}

}  // namespace c4
