#include "arena/players/player_spec.hpp"

#include "arena/players/classical_players.hpp"
#include "arena/players/players.hpp"

namespace c4 {
namespace {

std::unique_ptr<Player> without_blunders(const PlayerSpec& spec) {
  switch (spec.kind) {
    case PlayerKind::minimax:
      return make_alpha_beta_player(spec.level, spec.heuristic);
    case PlayerKind::negamax:
      return make_alpha_beta_player(spec.level, Heuristic::none);
    case PlayerKind::lookahead:
      return make_lookahead_player(spec.level);
    case PlayerKind::perfect:
      return make_perfect_player();
    case PlayerKind::model:
      return make_model_player(*spec.model, spec.level);
    case PlayerKind::random:
      break;
  }
  return std::make_unique<RandomPlayer>();
}

}  // namespace

std::unique_ptr<Player> make_player(const PlayerSpec& spec) {
  return with_blunders(without_blunders(spec), spec.blunder);
}

}  // namespace c4
