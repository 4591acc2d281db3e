#pragma once

#include <cstdint>
#include <memory>

#include "arena/players/player.hpp"
#include "base/names.hpp"
#include "engine/search/alpha_beta.hpp"
#include "nn/model_file.hpp"

namespace c4 {

enum class PlayerKind : std::uint8_t { random, minimax, negamax, lookahead, perfect, model };
inline constexpr Names<PlayerKind, 6> player_kind_names{
    {"random", "minimax", "negamax", "lookahead", "perfect", "model"}};

/// All that it takes to make a player, with its model already read.
struct PlayerSpec {
  PlayerKind kind = PlayerKind::random;
  int level = 0;  ///< a classical search's depth, or a model's expansions
  Heuristic heuristic = Heuristic::windows;
  double blunder = 0;
  std::shared_ptr<const Model> model;

  bool operator==(const PlayerSpec&) const = default;
};

std::unique_ptr<Player> make_player(const PlayerSpec& spec);

}  // namespace c4
