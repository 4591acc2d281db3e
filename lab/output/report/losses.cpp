#include <fmt/format.h>

#include "engine/notation.hpp"
#include "lab/output/report/parts.hpp"

namespace c4 {
namespace {

/// The last position, with each disc's number in the game, and a ring around those that won.
std::string picture_of(const Game& game) {
  constexpr int cell = 40;
  const auto disc = [&](Column column, int row, std::string_view look, std::string_view label) {
    const int x = (column * cell) + (cell / 2);
    const int y = ((row_count - row) * cell) - (cell / 2);
    return fmt::format(R"(<g class="{}"><circle cx="{}" cy="{}" r="16"/>)", look, x, y) +
           fmt::format(R"(<text x="{}" y="{}">{}</text></g>)", x, y, label);
  };
  const Bitboard winners = discs_in_lines(game.board().theirs());
  std::array<int, column_count> heights{};
  std::string discs;
  int number = 0;
  for (const Column column : game.moves()) {
    const int row = heights.at(column)++;
    const std::string look = number++ % 2 == 0 ? "red" : "yellow";
    discs += disc(column, row, (winners & cell_at(column, row)) != 0 ? look + " four" : look,
                  std::to_string(number));
  }
  for (Column column = 0; column < column_count; ++column) {
    for (int row = heights.at(column); row < row_count; ++row) {
      discs += disc(column, row, "hole", "");
    }
  }
  return fmt::format(
      R"(<svg viewBox="0 0 {} {}" role="img" aria-label="The board at the end of the game">)"
      R"(<rect width="100%" height="100%" rx="8"/>{}</svg>)",
      column_count * cell, row_count * cell, discs);
}

std::string loss_figure(const std::string& arm, bool is_first, const std::string& moves) {
  const std::string title = fmt::format("{} as {}", html(arm), is_first ? "Red" : "Yellow");
  const Reading reading = read_position(moves);
  if (reading.game.moves().empty()) {
    return fmt::format(
        "<div class=\"loss\"><h3>{}</h3><p>A short search found no game that beats it. "
        "<code>c4lab exploit</code> searches them all.</p></div>\n",
        title);
  }
  return fmt::format(
      "<div class=\"loss\"><h3>{}</h3>{}<p>It loses in {}. The columns, in order, are "
      "<code>{}</code>.</p></div>\n",
      title, picture_of(reading.game), counted(reading.game.moves().size(), "move"),
      position_text(reading.game));
}

}  // namespace

std::string losses_of(const Summary& status, const std::string& name, bool is_among_others) {
  std::string figures;
  for (const ArmSummary& arm : status.seeds.front().arms) {
    // Any player can be beaten as the second, so with neither game nobody has looked.
    if (!status.plan.is_study() && arm.diagnosis &&
        !(arm.diagnosis->loss_as_first + arm.diagnosis->loss_as_second).empty()) {
      figures += loss_figure(arm.name, true, arm.diagnosis->loss_as_first) +
                 loss_figure(arm.name, false, arm.diagnosis->loss_as_second);
    }
  }
  return figures.empty()
             ? ""
             : fmt::format(
                   "<aside>\n<h2>How to beat the champions{}</h2>\n<p>A model always answers a "
                   "position with the same move, so these games beat it every time. The numbers "
                   "give the order of the discs, and Red begins.</p>\n<div "
                   "class=\"losses\">\n{}</div>\n</aside>\n",
                   is_among_others ? " of " + html(name) : "", figures);
}

}  // namespace c4
