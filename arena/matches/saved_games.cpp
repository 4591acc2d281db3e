#include <sstream>

#include <fmt/format.h>

#include "arena/matches/match.hpp"
#include "engine/notation.hpp"
#include "engine/position_lines.hpp"

namespace c4 {

std::string games_text(std::span<const SeatedGame> games, std::string_view a, std::string_view b) {
  std::string text;
  for (const auto& [game, rng, first, is_forfeited, thoughts] : games) {
    const std::string_view forfeiter =
        game.board().first_to_move() ? "first_forfeited" : "second_forfeited";
    text += fmt::format("{} {} {:?} {:?}\n", position_text(game),
                        is_forfeited ? forfeiter : status_names.of(game.status()),
                        first == Seat::a ? a : b, first == Seat::a ? b : a);
  }
  return text;
}

std::vector<SavedGame> read_games(const fs::path& file) {
  std::vector<SavedGame> games;
  std::istringstream lines(read_file(file, 1024U << 20U));
  read_positions(lines, file.string(), [&](const Game& game, std::string_view rest) {
    games.push_back({.game = game, .note = std::string(rest)});
  });
  return games;
}

}  // namespace c4
