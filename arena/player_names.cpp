#include "arena/player_names.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <sstream>

#include <fmt/ranges.h>

#include "arena/milestones.hpp"
#include "arena/run_files.hpp"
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

/// Null if none has this name.
std::shared_ptr<const Model> built_in_model(const std::string& name) {
  if (name == "gauge") {
    static const auto gauge = std::make_shared<const Model>(decode_model(embedded::gauge_model()));
    return gauge;
  }
  return name == "best" ? std::make_shared<const Model>(shipped_model()) : nullptr;
}

Model read_model(const std::string& path) {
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

std::shared_ptr<const Model> find_model(const std::string& path) {
  // A user's own model or run comes before a built-in one of the same name.
  std::error_code unreachable;
  const bool is_own = fs::is_regular_file(path, unreachable) ||
                      is_present(fs::path(path) / model_file_name) ||
                      is_present(fs::path(path) / config_file_name);
  const std::shared_ptr<const Model> built_in = is_own ? nullptr : built_in_model(path);
  return built_in ? built_in : std::make_shared<const Model>(read_model(path));
}

template <class FindModel>
PlayerSpec read_player(const std::string& name, std::size_t colon, FindModel find) {
  const std::string base = name.substr(0, colon);
  Options options(colon == std::string::npos ? "" : name.substr(colon + 1));
  const PlayerKind kind = player_kind_names.find(base).value_or(PlayerKind::model);
  auto model = kind == PlayerKind::model ? find(base) : nullptr;
  PlayerSpec spec = read_options(kind, options);
  spec.model = std::move(model);
  return spec;
}

/// Where the options begin, or npos. A path may have a colon of its own.
std::size_t options_colon(const std::string& name) {
  return is_present(name) ? std::string::npos : name.rfind(':');
}

}  // namespace

Model shipped_model() { return decode_model(embedded::best_model()); }

PlayerSpec built_in_player(const std::string& name) {
  return read_player(name, name.find(':'), built_in_model);
}

PlayerSpec parse_player(const std::string& name) {
  try {
    return read_player(name, options_colon(name), find_model);
  } catch (const InputError& error) {
    throw InputError("player {:?}: {}", name, error.what());
  }
}

std::shared_ptr<const Model> parse_model(const std::string& name) {
  const PlayerSpec spec = parse_player(name);
  if (!spec.model) {
    throw InputError("player {:?} has no network; name best, a model file or a run", name);
  }
  if (spec.level > 0 || spec.blunder > 0) {
    throw InputError("player {:?}: this takes the network alone, so leave out the options", name);
  }
  return spec.model;
}

std::string short_name(const std::string& name, const PlayerSpec& spec) {
  const fs::path path = name.substr(0, options_colon(name));
  if (!spec.model || path == "best" || path == "gauge") {
    return path.string();
  }
  const Origin& origin = spec.model->origin;
  if (origin.run.empty() || (fs::is_regular_file(path) && path.filename() != model_file_name)) {
    return path.stem().string();
  }
  const std::string text = path.string();
  const std::size_t at = is_present(path) ? text.size() : text.rfind('@');
  const fs::path place = fs::weakly_canonical(text.substr(0, at));
  const fs::path folder = fs::is_directory(place) ? place : place.parent_path();
  const bool is_arm = folder.filename() == origin.arm && origin.arm != origin.run;
  return origin.run + (is_arm ? " " + origin.arm : "") + text.substr(at);
}

}  // namespace c4
