#include "arena/player_names.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <sstream>

#include <fmt/ranges.h>

#include "arena/classical_players.hpp"
#include "arena/milestones.hpp"
#include "arena/players.hpp"
#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "engine/search/graph_search.hpp"
#include "engine/search/lookahead.hpp"

namespace c4 {
namespace {

namespace fs = std::filesystem;

bool is_present(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

fs::path champion_in(const fs::path& folder) {
  if (is_present(folder / model_file_name)) {
    return folder / model_file_name;
  }
  std::set<std::string> inner_runs;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (is_present(entry.path() / model_file_name)) {
      inner_runs.insert(entry.path().string());
    }
  }
  if (inner_runs.empty()) {
    throw InputError("the folder {} holds no {}", folder.string(), model_file_name);
  }
  throw InputError("the folder {} is not one player; name one of: {}", folder.string(),
                   fmt::join(inner_runs, ", "));
}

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

Heuristic parse_heuristic(std::string_view word) {
  if (const std::optional<Heuristic> heuristic = heuristic_names.find(word)) {
    return *heuristic;
  }
  throw InputError("{} is not one of: {}", quote(word), fmt::join(heuristic_names.words, ", "));
}

/// Null if no built-in player has this name.
std::unique_ptr<Player> make_built_in(const std::string& name, Options& options) {
  if (name == "random") {
    return std::make_unique<RandomPlayer>();
  }
  if (name == "minimax") {
    const int depth = options.whole("depth", 8, 1, cell_count);
    return make_alpha_beta_player(depth,
                                  options.take("heuristic", Heuristic::windows, parse_heuristic));
  }
  if (name == "negamax") {
    return make_alpha_beta_player(options.whole("depth", 11, 1, cell_count), Heuristic::none);
  }
  if (name == "lookahead") {
    return make_lookahead_player(options.whole("depth", 4, 0, max_lookahead_depth));
  }
  return name == "perfect" ? make_perfect_player() : nullptr;
}

Model find_model(const std::string& path) {
  if (const std::size_t at = path.rfind('@');
      at != std::string::npos && !is_present(path) && is_present(path.substr(0, at))) {
    return load_model(find_milestone(path.substr(0, at), path.substr(at + 1)));
  }
  if (!is_present(path) && path.find(':') < path.find('=') && path.find('=') != std::string::npos) {
    throw InputError("options are separated by commas, not colons");
  }
  if (!is_present(path)) {
    throw InputError("there is no such player. A player is {}", player_help);
  }
  return load_model(fs::is_directory(path) ? champion_in(path) : fs::path(path));
}

}  // namespace

std::unique_ptr<Player> make_player(const std::string& name) {
  // A path may have a colon of its own.
  const std::size_t colon = is_present(name) ? std::string::npos : name.rfind(':');
  const std::string base = name.substr(0, colon);
  try {
    Options options(colon == std::string::npos ? "" : name.substr(colon + 1));
    std::unique_ptr<Player> player = make_built_in(base, options);
    if (!player) {
      const Model model = find_model(base);
      player = make_model_player(model, options.whole("search", 0, 0, max_expansions));
    }
    const double blunder = options.take("blunder", 0.0, parse_share);
    options.refuse_the_rest();
    return with_blunders(std::move(player), blunder);
  } catch (const InputError& error) {
    throw InputError("player {:?}: {}", name, error.what());
  }
}

}  // namespace c4
