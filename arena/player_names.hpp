#pragma once

#include <memory>
#include <string>

#include "arena/player.hpp"

namespace c4 {

/// The champion's file in a run's folder.
inline constexpr const char* model_file_name = "model.safetensors";

inline constexpr const char* player_help =
    "random, minimax, negamax, lookahead, perfect, best, a model file, a run's folder or its "
    "milestone, as in DIR@5d. Options follow a colon, as in best:search=600 or "
    "minimax:depth=6,blunder=0.1";

/// Throws InputError for an unknown player or option.
std::unique_ptr<Player> make_player(const std::string& name);

}  // namespace c4
