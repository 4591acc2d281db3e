#pragma once

#include <cstdio>
#include <istream>
#include <string>

#include "arena/players/player.hpp"
#include "engine/game.hpp"

namespace c4::cli {

struct TerminalSettings {
  const Player* computer = nullptr;  ///< null for two people
  std::string computer_name;
  bool computer_is_red = false;
  const Player* scorer = nullptr;  ///< whose column scores are shown
  std::string scorer_name;
  bool shows_scores = false;
  Game start;
  Rng rng;
};

/// Plays until the person quits or the input ends, and returns the game as it then stands.
Game play_in_terminal(const TerminalSettings& settings, std::istream& keys, std::FILE* screen);

}  // namespace c4::cli
