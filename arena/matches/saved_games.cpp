#include <fstream>
#include <sstream>

#include <fmt/format.h>

#include "arena/matches/match.hpp"
#include "engine/notation.hpp"
#include "engine/position_lines.hpp"

namespace c4 {
namespace {
constexpr std::string_view board_comment = "# board ";
}

std::string games_text(std::span<const SeatedGame> games, std::string_view a, std::string_view b) {
  std::string text =
      is_standard_board ? "" : fmt::format("{}{}\n", board_comment, own_board.text());
  for (const auto& [game, rng, first, is_forfeited, thoughts] : games) {
    const std::string_view forfeiter =
        game.board().first_to_move() ? "first_forfeited" : "second_forfeited";
    text += fmt::format("{} {} {:?} {:?}\n", position_text(game),
                        is_forfeited ? forfeiter : status_names.of(game.status()),
                        first == Seat::a ? a : b, first == Seat::a ? b : a);
  }
  return text;
}

std::optional<BoardSize> board_of_games(const fs::path& file) {
  std::array<char, 64> start{};
  std::ifstream(file).getline(start.data(), start.size());
  const std::string_view line = start.data();
  const std::size_t at = line.find(board_comment);
  return at == std::string_view::npos
             ? std::nullopt
             : std::optional(parse_board(line.substr(at + board_comment.size())));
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
