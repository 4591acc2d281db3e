#include <sstream>

#include <fmt/ranges.h>

#include "arena/players/player_spec.hpp"

namespace c4 {

namespace embedded {
std::string_view best_model();
std::string_view gauge_model();
std::string_view plateau_model();
}  // namespace embedded

namespace {

/// The `key=value,...` after a player's colon.
class GivenOptions {
 public:
  explicit GivenOptions(const std::string& text) {
    std::istringstream items(text);
    for (std::string item; std::getline(items, item, ',');) {
      const std::size_t equals = item.find('=');
      if (equals == std::string::npos) {
        throw InputError("an option is KEY=VALUE, not {}", quote(item));
      }
      const std::string key = lower_case(trimmed(item.substr(0, equals)));
      if (!unread_.emplace(key, trimmed(item.substr(equals + 1))).second) {
        throw InputError("the option {} is given twice", quote(key));
      }
    }
  }

  template <class Value, class Parse>
  Value take(const std::string& key, const Value& fallback, Parse parse) {
    known_.push_back(key);
    const auto given = unread_.extract(key);
    try {
      return given ? static_cast<Value>(parse(given.mapped())) : fallback;
    } catch (const InputError& error) {
      throw InputError("{}: {}", key, error.what());
    }
  }

  void refuse_the_rest() const {
    if (!unread_.empty()) {
      throw InputError("there is no option {}; this player takes: {}",
                       quote(unread_.begin()->first), fmt::join(known_, ", "));
    }
  }

 private:
  std::map<std::string, std::string> unread_;
  std::vector<std::string> known_;
};

std::string chosen_word(std::span<const std::string_view> words, std::string_view text) {
  return std::string(words.empty() ? text : words[place_among(words, lower_case(text))]);
}

}  // namespace

std::vector<std::string> built_in_names() {
  std::vector<std::string> names;
  for (const PlayerKind& kind : player_kinds().kinds) {
    if (kind.naming == PlayerNaming::by_kind) {
      names.emplace_back(kind.name);
    }
  }
  append(names, built_in_models);
  return names;
}

std::string player_help() {
  return fmt::format(
      "{}, a model file, a run's folder, its milestone or its member, as in DIR@5d or DIR@member7; "
      "NAME.onnx, NAME.pt, a "
      "Kaggle agent NAME.py, or cmd:PROGRAM. Options follow a colon, as "
      "in best:search=600 or minimax:depth=6,blunder=0.1",
      fmt::join(built_in_names(), ", "));
}

Model shipped_model() { return decode_model(embedded::best_model()); }

std::shared_ptr<const Model> built_in_model(const std::string& name) {
  if (name == "gauge") {
    static const auto gauge = std::make_shared<const Model>(decode_model(embedded::gauge_model()));
    return gauge;
  }
  if (name == "plateau") {
    return std::make_shared<const Model>(decode_model(embedded::plateau_model()));
  }
  return name == "best" ? std::make_shared<const Model>(shipped_model()) : nullptr;
}

PlayerSpec with_options(PlayerSpec spec, const std::string& given) {
  const PlayerKind& kind = player_kinds().at(spec.kind);
  GivenOptions options(given);
  if (const std::optional<PlayerLevel>& level = kind.level) {
    spec.level = options.take(level->name, level->usual, [&](std::string_view text) {
      return parse_whole_number(text, level->least, level->most);
    });
  }
  for (const PlayerOption& option : kind.options) {
    spec.options[option.name] = options.take(option.name, option.usual, [&](std::string_view text) {
      option.check(text);
      return chosen_word(option.words, text);
    });
  }
  spec.blunder = options.take("blunder", 0.0, parse_share);
  options.refuse_the_rest();
  return spec;
}

std::optional<PlayerSpec> classical_player(const std::string& word) {
  const PlayerKind* kind = player_kinds().find(word);
  return kind != nullptr && kind->naming == PlayerNaming::by_kind
             ? std::optional(PlayerSpec{.kind = kind->name})
             : std::nullopt;
}

PlayerSpec built_in_player(const std::string& name) {
  const std::size_t colon = name.find(':');
  const std::string base = name.substr(0, colon);
  return with_options(
      classical_player(base).value_or(PlayerSpec{.kind = "model", .model = built_in_model(base)}),
      colon == std::string::npos ? "" : name.substr(colon + 1));
}

}  // namespace c4
