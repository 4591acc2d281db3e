#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "arena/matches/play_games.hpp"
#include "base/keys/config_parts.hpp"

namespace c4 {

/// For each move of a game: above 0 if it is good, below if it is bad.
using MoveRewards = std::array<float, cell_count>;

/// A user's rule in place of the last-move rule, which Python lends. All its chance is from `Rng`.
using Reward = std::function<std::vector<MoveRewards>(std::span<const SeatedGame>, Rng)>;

struct RewardSettings {
  std::optional<std::string> function;
};

inline bool has_own_reward(std::string_view learner, const ConfigParts& config) {
  return learner == "last-move" && config.of<RewardSettings>().function;
}

}  // namespace c4
