#pragma once

#include <cstdio>
#include <istream>
#include <string>

#include "arena/players/player.hpp"
#include "engine/game.hpp"
#include "engine/move_scores.hpp"

namespace c4::cli {

/// The board with wide columns: X for Red and O for Yellow. The last disc is in round brackets,
/// and a winning line in square ones.
std::string draw_game(const Game& game, bool in_colour);

/// A line that puts each score under its column.
std::string draw_scores(const MoveScores& scores);

struct TerminalSettings {
  const Player* player = nullptr;  ///< the computer, whose column scores can be shown
  std::string name;
  bool only_scores = false;  ///< then two people play
  bool computer_is_red = false;
  bool shows_scores = false;
  Game start;
  Rng rng;
};

/// Plays until the person quits or the input ends, and returns the game as it then stands.
Game play_in_terminal(const TerminalSettings& settings, std::istream& keys, std::FILE* screen);

}  // namespace c4::cli
