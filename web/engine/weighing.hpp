#pragma once

#include "arena/players/player_spec.hpp"

/// What the page makes of a player's scores, each kind of which has a scale of its own.
namespace c4 {

/// 1, 0 or -1 for the mover, if the next move or the player's score proves how this move ends.
std::optional<int> proven_outcome(const PlayerSpec& player, const Board& board, Column column,
                                  double score);

/// The move that the player would choose, without its search being made again.
Column move_by_scores(const PlayerSpec& player, const Board& board, const MoveScores& scores,
                      Rng& rng);

}  // namespace c4
