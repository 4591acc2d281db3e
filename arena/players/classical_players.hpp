#pragma once

#include <memory>

#include "arena/players/player.hpp"
#include "engine/search/alpha_beta.hpp"

/// Players that search. Each plays its highest score, with ties at random.
namespace c4 {

std::unique_ptr<Player> make_alpha_beta_player(int depth, Heuristic heuristic);
std::unique_ptr<Player> make_lookahead_player(int depth);

/// Wins soonest and loses latest.
std::unique_ptr<Player> make_perfect_player();

}  // namespace c4
