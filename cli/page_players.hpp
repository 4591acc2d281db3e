#pragma once

#include <span>
#include <string>
#include <vector>

#include "web/page.hpp"

namespace c4::cli {

/// These players, named and rated, and then the classical ones that every page has. `labels` is
/// empty, or has what to call each.
std::vector<PagePlayer> page_players(std::span<const std::string> names,
                                     std::span<const std::string> labels);

}  // namespace c4::cli
