#include "arena/players/player_spec.hpp"

#include "arena/players/players.hpp"

namespace c4 {

const Registry<PlayerKind>& player_kinds() {
  static const Registry<PlayerKind> all{{
      C4_KIND(PlayerKind, random_player),
      C4_KIND(PlayerKind, minimax_player),
      C4_KIND(PlayerKind, negamax_player),
      C4_KIND(PlayerKind, lookahead_player),
      C4_KIND(PlayerKind, perfect_player),
      C4_KIND(PlayerKind, model_player),
#ifndef __EMSCRIPTEN__
      // Kinds that the play page does not have go here.
      C4_KIND(PlayerKind, program_player),
      C4_KIND(PlayerKind, kaggle_player),
      C4_KIND(PlayerKind, python_player),
      C4_KIND(PlayerKind, torchscript_player),
#endif
  }};
  return all;
}

std::unique_ptr<Player> make_player(const PlayerSpec& spec) {
  return with_blunders(player_kinds().at(spec.kind).make(spec), spec.blunder);
}

}  // namespace c4
