#include "arena/players/commentary.hpp"

#include <array>

#include <fmt/format.h>

namespace c4 {

std::string_view colour_at(int ply) { return ply % 2 == 0 ? "Red" : "Yellow"; }

std::string hint_text(const std::optional<solver::Hint>& hint) {
  constexpr std::array outcomes{"holds out longest, but perfect play beats it", "keeps a draw",
                                "wins, with perfect play"};
  return hint ? fmt::format("Hint: column {} {}.", hint->column + 1, outcomes.at(hint->outcome + 1))
              : "There is no hint: this position is too hard to solve.";
}

std::string review_text(const Game& game, const solver::Review& review, int opening) {
  const auto& [losing, lost_since] = review;
  const int end = game.board().ply();
  if (lost_since > opening) {
    return lost_since == end
               ? "This game is too hard to solve, so there is no review."
               : fmt::format(
                     "{} had no way out after move {}. Earlier positions are too hard to solve.",
                     colour_at(end), lost_since);
  }
  if (opening > (losing ? losing->ply : 0)) {
    return fmt::format("The random opening lost this game: {} had no way out after its {} discs.",
                       colour_at(end), opening);
  }
  if (!losing) {
    return fmt::format("{} had no way out: {} kept a won game from the first move.", colour_at(end),
                       colour_at(end - 1));
  }
  return fmt::format("{} lost the game at move {}, in column {}. Column {} would have kept a {}.",
                     colour_at(losing->ply), losing->ply + 1, game.moves()[losing->ply] + 1,
                     losing->better.column + 1, losing->better.outcome > 0 ? "win" : "draw");
}

}  // namespace c4
