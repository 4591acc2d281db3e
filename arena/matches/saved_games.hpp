#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arena/matches/play_games.hpp"
#include "base/files.hpp"

namespace c4 {

/// A line for each game: its moves, its result, and the first and second player in quotes.
std::string games_text(std::span<const SeatedGame> games, std::string_view a, std::string_view b);

struct SavedGame {
  Game game;
  std::string note;  ///< the rest of its line
};

std::vector<SavedGame> read_games(const fs::path& file);

}  // namespace c4
