#include "arena/players/commentary.hpp"

#include <array>

#include <fmt/format.h>

namespace c4 {

std::string_view colour_at(int ply) { return ply % 2 == 0 ? "Red" : "Yellow"; }

std::string hint_text(const solver::Hint& hint) {
  constexpr std::array outcomes{"holds out longest, but perfect play beats it", "keeps a draw",
                                "wins, with perfect play"};
  return fmt::format("Hint: column {} {}.", hint.column + 1, outcomes.at(hint.outcome + 1));
}

std::string review_text(const Game& game, const std::optional<solver::LosingMove>& losing,
                        int opening) {
  if (opening > (losing ? losing->ply : 0)) {
    return fmt::format("The random opening lost this game: {} had no way out after its {} discs.",
                       colour_at(game.board().ply()), opening);
  }
  if (!losing) {
    return "Yellow had no way out: Red kept a won game from the first move.";
  }
  return fmt::format("{} lost the game at move {}, in column {}. Column {} would have kept a {}.",
                     colour_at(losing->ply), losing->ply + 1, game.moves()[losing->ply] + 1,
                     losing->better.column + 1, losing->better.outcome > 0 ? "win" : "draw");
}

}  // namespace c4
