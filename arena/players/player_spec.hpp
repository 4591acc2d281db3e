#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "arena/players/player.hpp"
#include "base/keys/registry.hpp"
#include "nn/model_file.hpp"

namespace c4 {

struct MoveFunction;

/// All that it takes to make a player, with its model already read.
struct PlayerSpec {
  std::string_view kind = "random";
  int level = 0;
  std::map<std::string, std::string> options;  ///< each of its kind's
  double blunder = 0;
  std::shared_ptr<const Model> model;
  std::string source;  ///< of an outside player: its file, its command or its function's name
  std::shared_ptr<const MoveFunction> function;  ///< if the call has one of that name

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
  void (*check)(std::string_view text) = [](std::string_view) {};  ///< throws InputError
};

/// What a command calls a player of some kind.
enum class PlayerNaming : std::uint8_t { by_kind, by_its_model, by_its_code };

struct PlayerKind {
  std::string_view name;
  PlayerNaming naming = PlayerNaming::by_kind;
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

inline constexpr std::array built_in_models{"best", "gauge", "plateau"};
/// The players that need no file.
std::vector<std::string> built_in_names();
std::string player_help();

/// `best`, whatever files have that name.
Model shipped_model();

/// A classical player or a built-in model, whatever files have its name.
PlayerSpec built_in_player(const std::string& name);

/// Null if none has this name.
std::shared_ptr<const Model> built_in_model(const std::string& name);

/// Sets a player's level and options from the `key=value,...` after its colon. Throws InputError
/// for an unknown one.
PlayerSpec with_options(PlayerSpec spec, const std::string& given);

/// Empty unless a command names a player of this kind by just that word.
std::optional<PlayerSpec> classical_player(const std::string& word);

}  // namespace c4
