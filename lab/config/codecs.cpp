#include "lab/config/codecs.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "arena/matches/match.hpp"

namespace c4::codecs {
namespace {

bool names_a_gpu(std::string_view word) {
  if (word.starts_with("cuda:") || word.starts_with("rocm:")) {
    return word.size() > 5 && word.size() <= 7 &&
           word.find_first_not_of("0123456789", 5) == std::string_view::npos;
  }
  return word == "cuda" || word == "rocm";
}

std::string parse_device(std::string_view text) {
  std::string word = lower_case(trimmed(text));
  if (word != "auto" && word != "cpu" && !names_a_gpu(word)) {
    throw InputError("{} is not one of: auto, cpu, cuda, cuda:N, rocm, rocm:N", quote(text));
  }
  return word;
}

/// A JSON string is also a YAML one.
std::string quoted_text(const std::string& text) { return nlohmann::json(text).dump(); }

constexpr std::size_t longest_text = 200;

std::string parse_free_text(const std::string& text) {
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

std::vector<std::string> read_opponent_names(const Setting& setting) {
  constexpr std::size_t most = 1000;
  if (setting.values.size() > most) {
    throw InputError("it may have {} names", with_commas(most));
  }
  std::vector<std::string> names;
  for (const std::string& name : setting.values) {
    if (!contains(names, name)) {
      names.push_back(parse_free_text(name));
    }
  }
  return names;
}

}  // namespace

Codec<Interval> interval() {
  return plain<Interval>("an interval", parse_interval, exact_interval);
}

Codec<int> match_games() {
  return plain<int>(fmt::format("an even number, 2 to {}", with_commas(max_match_games)),
                    parse_match_games, [](int games) { return std::to_string(games); });
}

Codec<std::vector<std::string>> opponent_names() {
  return {"an arm or a player, or a list of them", read_opponent_names,
          [](std::vector<std::string> names) {
            std::ranges::transform(names, names.begin(), quoted_text);
            return fmt::format("[{}]", fmt::join(names, ", "));
          }};
}

Codec<std::string> device() {
  return plain<std::string>("`auto`, `cpu`, `cuda`, `cuda:N`, `rocm`, `rocm:N`", parse_device,
                            std::identity());
}

Codec<std::string> free_text() {
  return plain<std::string>(fmt::format("text, up to {} bytes", longest_text), parse_free_text,
                            quoted_text);
}

}  // namespace c4::codecs
