#pragma once

#include <memory>
#include <string>

#include "arena/player_spec.hpp"

namespace c4 {

inline constexpr const char* player_help =
    "random, minimax, negamax, lookahead, perfect, best, gauge, a model file, a run's folder or "
    "its "
    "milestone, as in DIR@5d. Options follow a colon, as in best:search=600 or "
    "minimax:depth=6,blunder=0.1";

/// `best`, whatever files have that name.
Model shipped_model();

/// A classical player or a built-in model, whatever files have its name.
PlayerSpec built_in_player(const std::string& name);

/// Throws InputError for an unknown player or option.
PlayerSpec parse_player(const std::string& name);

inline std::unique_ptr<Player> make_player(const std::string& name) {
  return make_player(parse_player(name));
}

/// For where only a network will do. Throws InputError for any other player, and for options.
std::shared_ptr<const Model> parse_model(const std::string& name);

/// What to call a player in front of others: its file's or its run's name, with no folders.
std::string short_name(const std::string& name, const PlayerSpec& spec);

}  // namespace c4
