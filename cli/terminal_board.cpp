#include <cmath>

#include <fmt/color.h>

#include "cli/terminal_game.hpp"
#include "engine/lines.hpp"
#include "engine/search/classical.hpp"

namespace c4::cli {
namespace {

std::string painted(std::string_view text, fmt::terminal_color colour, bool in_colour) {
  return fmt::format(in_colour ? fmt::fg(colour) | fmt::emphasis::bold : fmt::text_style(), "{}",
                     text);
}

/// At most six characters.
std::string short_score(double score) {
  if (std::abs(score) >= win_bonus) {
    return score > 0 ? "win" : "loss";
  }
  if (score == std::floor(score) || std::abs(score) >= 9.995) {
    return fmt::format("{:.0f}", score + 0.0);
  }
  if (std::abs(score) >= 0.005) {
    return fmt::format("{:.2f}", score);
  }
  std::string text = fmt::format("{:.0e}", score);
  if (const std::size_t padding = text.find("e-0"); padding != std::string::npos) {
    text.erase(padding + 2, 1);
  }
  return text;
}

}  // namespace

std::string draw_game(const Game& game, bool in_colour) {
  using Colour = fmt::terminal_color;
  const Board& board = game.board();
  const Bitboard red = board.firsts();
  const Bitboard winners = discs_in_lines(board.theirs());
  const Bitboard last = board.taken() ^ game.up_to(std::max(0, board.ply() - 1)).board().taken();
  const std::string wall = painted("|", Colour::blue, in_colour);
  std::string picture;
  for (int row = row_count - 1; row >= 0; --row) {
    for (Column column = 0; column < column_count; ++column) {
      const Bitboard cell = cell_at(column, row);
      std::string disc = (red & cell) != 0 ? "X" : "O";
      if ((board.taken() & cell) == 0) {
        disc = " ";
      } else if (((winners | last) & cell) != 0) {
        disc = (winners & cell) != 0 ? fmt::format("[{}]", disc) : fmt::format("({})", disc);
      }
      picture += wall + painted(fmt::format("{:^5}", disc),
                                (red & cell) != 0 ? Colour::bright_red : Colour::yellow, in_colour);
    }
    picture += wall + '\n';
  }
  std::string foot = "+";
  for (Column column = 0; column < column_count; ++column) {
    foot += fmt::format("--{}--+", column + 1);
  }
  return picture + painted(foot, Colour::blue, in_colour) + '\n';
}

std::string draw_scores(const MoveScores& scores) {
  std::string line;
  for (const std::optional<double>& score : scores) {
    line += fmt::format("{:>6}", fmt::format("{:^5}", score ? short_score(*score) : "x"));
  }
  return line + '\n';
}

}  // namespace c4::cli
