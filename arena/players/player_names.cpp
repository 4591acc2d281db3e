#include "arena/players/player_names.hpp"

#include <map>
#include <sstream>

#include <fmt/ranges.h>

#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "engine/search/graph_search.hpp"
#include "engine/search/lookahead.hpp"

namespace c4 {

namespace embedded {
std::string_view best_model();
std::string_view gauge_model();
}  // namespace embedded

namespace {

/// The `key=value,...` after a player's colon.
class Options {
 public:
  explicit Options(const std::string& text) {
    std::istringstream items(text);
    for (std::string item; std::getline(items, item, ',');) {
      const std::size_t equals = item.find('=');
      if (equals == std::string::npos) {
        throw InputError("an option is KEY=VALUE, not {}", quote(item));
      }
      const std::string key = lower_case(trimmed(item.substr(0, equals)));
      if (!unread_.emplace(key, lower_case(trimmed(item.substr(equals + 1)))).second) {
        throw InputError("the option {} is given twice", quote(key));
      }
    }
  }

  template <class Value, class Parse>
  Value take(const std::string& key, Value fallback, Parse parse) {
    known_.push_back(key);
    const auto given = unread_.extract(key);
    try {
      return given ? static_cast<Value>(parse(given.mapped())) : fallback;
    } catch (const InputError& error) {
      throw InputError("{}: {}", key, error.what());
    }
  }

  int whole(const std::string& key, int fallback, int low, int high) {
    return take(key, fallback,
                [=](std::string_view text) { return parse_whole_number(text, low, high); });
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

Heuristic parse_heuristic(std::string_view word) { return parse_word(heuristic_names, word); }

PlayerSpec read_options(PlayerKind kind, Options& options) {
  PlayerSpec spec{.kind = kind};
  if (kind == PlayerKind::minimax) {
    spec.level = options.whole("depth", 8, 1, cell_count);
    spec.heuristic = options.take("heuristic", Heuristic::windows, parse_heuristic);
  } else if (kind == PlayerKind::negamax) {
    spec.level = options.whole("depth", 11, 1, cell_count);
  } else if (kind == PlayerKind::lookahead) {
    spec.level = options.whole("depth", 4, 0, max_lookahead_depth);
  } else if (kind == PlayerKind::model) {
    spec.level = options.whole("search", 0, 0, max_expansions);
  }
  spec.blunder = options.take("blunder", 0.0, parse_share);
  options.refuse_the_rest();
  return spec;
}

}  // namespace

Model shipped_model() { return decode_model(embedded::best_model()); }

std::shared_ptr<const Model> built_in_model(const std::string& name) {
  if (name == "gauge") {
    static const auto gauge = std::make_shared<const Model>(decode_model(embedded::gauge_model()));
    return gauge;
  }
  return name == "best" ? std::make_shared<const Model>(shipped_model()) : nullptr;
}

PlayerSpec read_player(const std::string& name, std::size_t colon, const FindModel& find) {
  const std::string base = name.substr(0, colon);
  Options options(colon == std::string::npos ? "" : name.substr(colon + 1));
  const PlayerKind kind = player_kind_names.find(base).value_or(PlayerKind::model);
  auto model = kind == PlayerKind::model ? find(base) : nullptr;
  PlayerSpec spec = read_options(kind, options);
  spec.model = std::move(model);
  return spec;
}

PlayerSpec built_in_player(const std::string& name) {
  return read_player(name, name.find(':'), built_in_model);
}

}  // namespace c4
