#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "arena/players/player.hpp"
#include "base/files.hpp"
#include "lab/config/config.hpp"

/// The players that `compare.against` names and that are no arms. A run must meet the same ones
/// from start to end, so it keeps a copy of each model, and a digest of each that is code.
namespace c4 {

struct Opponent {
  std::shared_ptr<const Player> player;
  std::optional<bool> looks_ahead;  ///< if it is a network
};

/// By the names that the config gives them.
using Opponents = std::map<std::string, Opponent>;

/// Throws, having written nothing, if one is missing, has changed, or crashes in every position.
void try_opponents(const Plan& plan, const fs::path& folder = {});

/// Keeps in the run's folder what is not there yet.
Opponents load_opponents(const Plan& plan, const fs::path& folder);

}  // namespace c4
