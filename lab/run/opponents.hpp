#pragma once

#include <map>
#include <memory>
#include <string>

#include "arena/players/player.hpp"
#include "lab/config/config.hpp"

namespace c4 {

/// The players that `compare.against` names and that are no arms, by that name.
using Opponents = std::map<std::string, std::shared_ptr<const Player>>;

/// Throws InputError if one of them is not there any more.
Opponents load_opponents(const Plan& plan);

}  // namespace c4
