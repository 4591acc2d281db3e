#pragma once

#include <memory>
#include <string>
#include <vector>

#include "arena/players/player.hpp"
#include "lab/output/caveats.hpp"

namespace c4::cli {

/// The players of a match or a tournament, and why its result may say little about their models.
struct Field {
  std::vector<std::unique_ptr<Player>> players;
  std::vector<std::string> caveats;
};

Field assemble(const std::vector<std::string>& names, Workers& workers);

}  // namespace c4::cli
