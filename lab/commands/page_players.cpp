#include "lab/commands/page_players.hpp"

#include <array>

#include "engine/solver/solver.hpp"
#include "lab/commands/watcher.hpp"
#include "lab/store/players.hpp"

namespace c4 {
namespace {

struct Regular {
  const char* player;
  const char* name;
  const char* about;
  /// From `c4lab rate`, for one that is not on the scale and takes seconds to rate.
  std::optional<double> rating;
};

constexpr auto regulars = std::to_array<Regular>({
    {"random", "Random", "Plays any column."},
    {"minimax:depth=2,blunder=0.6", "Careless", "Searches a little way ahead."},
    {"negamax", "Negamax", "Searches ahead for forced wins only.", 621},
    {"lookahead", "Lookahead", "Counts the wins and losses in every line of play."},
    {"minimax", "Minimax", "Searches ahead, and counts each side's discs in open lines."},
    {"minimax:heuristic=weighted", "Weighted minimax",
     "Searches ahead, and prizes threes and the centre.", 851},
    {"perfect", "Perfect", "Solves the game."},
});

PlayerSpec at_level(PlayerSpec spec, int level) {
  spec.level = level;
  return spec;
}

bool differ_only_in_level(const PlayerSpec& one, const PlayerSpec& other) {
  return at_level(one, other.level) == other;
}

/// The one that searches the same way. Throws InputError for a kind that the page does not have.
const Regular& regular_like(const PlayerSpec& spec) {
  const auto* like = std::ranges::find_if(regulars, [&](const Regular& regular) {
    const PlayerSpec own = built_in_player(regular.player);
    return own.kind == spec.kind && own.options == spec.options &&
           (own.blunder == 0 || own.blunder == spec.blunder);
  });
  if (like == regulars.end()) {
    throw InputError("a page cannot play {} with these options", spec.kind);
  }
  return *like;
}

std::string story_of(const PlayerSpec& spec) {
  const std::string blunders =
      spec.blunder > 0 ? fmt::format(" {} of its moves are random.", share_text(spec.blunder)) : "";
  if (!spec.model) {
    return regular_like(spec).about + blunders;
  }
  const Origin& origin = spec.model->origin;
  if (origin.program.empty()) {
    return "A neural network that was trained elsewhere." + blunders;
  }
  const TrainerKind* trainer = trainers().find(origin.trainer);
  return fmt::format("A neural network of {}, from {} of {} in the run “{}”.{}",
                     counted(spec.model->architecture.parameter_count(), "weight"),
                     counted(origin.games, "game"),
                     trainer != nullptr ? trainer->method : "training", origin.run, blunders);
}

std::map<int, double> known_ratings(const PlayerSpec& spec) {
  std::map<int, double> ratings;
  const auto note = [&](const std::string& player, std::optional<double> rating) {
    if (const PlayerSpec known = built_in_player(player);
        rating && differ_only_in_level(known, spec)) {
      ratings[known.level] = *rating;
    }
  };
  for (const Reference& reference : references()) {
    note(std::string(reference.name), reference.rating);
  }
  for (const Regular& regular : regulars) {
    note(regular.player, is_standard_board ? regular.rating : std::nullopt);
  }
  return ratings;
}

/// A deep search could take hours to rate.
int level_to_rate(const PlayerSpec& spec) {
  if (spec.model) {
    return 0;
  }
  return std::min(spec.level,
                  is_standard_board ? built_in_player(regular_like(spec).player).level : 4);
}

/// With those inside a graph, going by its size.
std::int64_t weights_of(const Model& model) {
  const std::optional<GraphNetwork>& graph = model.architecture.graph;
  return model.architecture.parameter_count() +
         (graph ? std::ssize(graph->onnx) * 3 / 4 / std::int64_t{sizeof(float)} : 0);
}

/// As many as `rate` plays, unless they would take long.
int games_to_rate(const PlayerSpec& spec) {
  constexpr double fewest = 100;
  constexpr double products_in_all = 2e10;
  // A graph may use each of its weights in every cell.
  double products = spec.model && spec.model->architecture.graph
                        ? static_cast<double>(cell_count * weights_of(*spec.model)) + 1
                        : 1;
  for (const Layer& layer : spec.model ? spec.model->architecture.layers : std::vector<Layer>()) {
    products += layer.patterns ? 0 : static_cast<double>(layer.weight_count() * layer.cells());
  }
  const double games = spec.kind == "perfect" ? fewest : products_in_all / products;
  return 2 * static_cast<int>(std::clamp<double>(games, fewest, default_rating_games) / 2);
}

void add_ratings(std::span<PagePlayer> players, Context& context) {
  constexpr double on_the_standard_board = 770;
  std::vector<PagePlayer*> unrated;
  std::size_t games = 0;
  for (PagePlayer& player : players) {
    player.ratings = known_ratings(player.spec);
    player.scale =
        fixed_rating(built_in_player("minimax:depth=4")).value().estimate / on_the_standard_board;
    if (!player.ratings.contains(level_to_rate(player.spec))) {
      unrated.push_back(&player);
      games += games_to_rate(player.spec);
    }
  }
  Workers workers = command_workers(0, context);
  const Watcher watcher(context, {"games", games, counter(workers)});
  for (PagePlayer* player : unrated) {
    const PlayerSpec spec = at_level(player->spec, level_to_rate(player->spec));
    player->ratings[spec.level] =
        measure_rating(*make_player(spec), games_to_rate(spec), 1, workers).estimate;
  }
}

std::string label_for(const std::string& name, const PlayerSpec& spec) {
  return spec.model ? short_name(name, spec) : regular_like(spec).name;
}

}  // namespace

std::vector<PagePlayer> page_players(std::span<const std::string> names,
                                     std::span<const std::string> labels, Context& context) {
  if (names.size() > max_page_players) {
    throw InputError("a page holds up to {} players", max_page_players);
  }
  if (!labels.empty() && labels.size() != names.size()) {
    throw InputError("give a name for each player, or for none");
  }
  std::vector<PagePlayer> players;
  std::vector<std::string> taken;
  const auto add = [&](const std::string& wanted, const PlayerSpec& spec, bool is_exported) {
    const std::string& label = taken.emplace_back(unlike(taken, wanted));
    players.push_back(
        {.name = label, .spec = spec, .about = story_of(spec), .is_exported = is_exported});
  };
  std::int64_t weights = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const PlayerSpec spec = parse_player(names[i], context);
    if (!spec.source.empty()) {
      throw InputError("player {:?} is code, which a page cannot run; export its network to ONNX",
                       names[i]);
    }
    if (spec.kind == "perfect" && !solver::is_solvable) {
      throw InputError("player {:?}: {} is too hard for it", names[i], own_board.text());
    }
    weights += spec.model ? weights_of(*spec.model) : 0;
    if (weights > max_page_weights) {
      throw InputError("a page's models may have {} weights in all", with_commas(max_page_weights));
    }
    const std::string wanted = labels.empty() ? label_for(names[i], spec) : labels[i];
    if (trimmed(wanted).empty()) {
      throw InputError("player {:?} has an empty name; give it another", names[i]);
    }
    add(wanted, spec, true);
  }
  for (const Regular& regular : regulars) {
    const PlayerSpec spec = built_in_player(regular.player);
    const bool is_too_slow = spec.kind == "perfect" && !fixed_rating(spec);
    if (!is_too_slow && std::ranges::none_of(players, [&](const PagePlayer& each) {
          return differ_only_in_level(each.spec, spec);
        })) {
      add(regular.name, spec, false);
    }
  }
  add_ratings(players, context);
  return players;
}

}  // namespace c4
