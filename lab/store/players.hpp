#pragma once

#include <memory>
#include <string>

#include "arena/players/player_spec.hpp"
#include "lab/config/plan.hpp"
#include "lab/context.hpp"

/// Players by name, those in files and in runs' folders among them.
namespace c4 {

/// Throws InputError for an unknown player or option.
PlayerSpec find_player(const std::string& name, const UserCode& code = {});

/// As find_player(), but it tells the context which milestone, seed or moment of a run that is.
PlayerSpec parse_player(const std::string& name, Context& context);

/// The board that a model or a run is for, whichever that is. Other players suit any board.
std::optional<BoardSize> board_of_player(const std::string& name);

PlayerLookup lookup_for(Context& context);

/// The player of this name, with its options, but with a model that was read before.
PlayerSpec with_model(const std::string& name, Model model);

/// An outside player is started. If that fails, the InputError has its name.
std::unique_ptr<Player> make_player(const std::string& name, const PlayerSpec& spec);

inline std::unique_ptr<Player> make_player(const std::string& name, Context& context) {
  return make_player(name, parse_player(name, context));
}

/// Whether playing it would run a file or a program. This runs nothing.
bool is_code(const std::string& name);

/// For where only a network will do. Throws InputError for any other player, and for options.
std::shared_ptr<const Model> parse_model(const std::string& name, Context& context);

/// What to call a player in front of others: its file's or its run's name, with no folders.
std::string short_name(const std::string& name, const PlayerSpec& spec);

}  // namespace c4
