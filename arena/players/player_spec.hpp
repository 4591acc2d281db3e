#pragma once

#include <map>
#include <memory>

#include "arena/players/player.hpp"
#include "base/keys/registry.hpp"
#include "nn/model_file.hpp"

namespace c4 {

/// All that it takes to make a player, with its model already read.
struct PlayerSpec {
  std::string_view kind = "random";
  int level = 0;
  std::map<std::string, std::string> options;  ///< each of its kind's
  double blunder = 0;
  std::shared_ptr<const Model> model;

  bool operator==(const PlayerSpec&) const = default;
};

/// The option that says how hard a player thinks, as in `minimax:depth=6`.
struct PlayerLevel {
  std::string name;
  int usual = 0;
  int least = 0;
  int most = 0;
};

struct PlayerOption {
  std::string name;
  std::string usual;
  std::vector<std::string_view> words;  ///< that it takes; with none, it takes any text
};

struct PlayerKind {
  std::string_view name;
  std::optional<PlayerLevel> level;
  std::vector<PlayerOption> options;
  std::unique_ptr<Player> (*make)(const PlayerSpec& spec);
  /// Whether a move that it gives this score is proven to win, draw or lose, as the sign says.
  bool (*is_proof)(const PlayerSpec& spec, double score) = [](const PlayerSpec&, double) {
    return false;
  };
};

const Registry<PlayerKind>& player_kinds();

std::unique_ptr<Player> make_player(const PlayerSpec& spec);

}  // namespace c4
