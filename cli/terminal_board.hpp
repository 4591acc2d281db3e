#pragma once

#include <string>

#include "engine/game.hpp"
#include "engine/move_scores.hpp"

namespace c4::cli {

/// The board with wide columns: X for Red and O for Yellow. The last disc is in round brackets,
/// and a winning four in square ones.
std::string draw_game(const Game& game, bool in_colour);

/// A line that puts each score under its column.
std::string draw_scores(const MoveScores& scores);

}  // namespace c4::cli
