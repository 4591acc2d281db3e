#pragma once

#include <span>
#include <string>
#include <vector>

#include "lab/context.hpp"
#include "web/page.hpp"

namespace c4 {

/// These players, named and rated, and then the classical ones that every page has. `labels` is
/// empty, or has what to call each.
std::vector<PagePlayer> page_players(std::span<const std::string> names,
                                     std::span<const std::string> labels, Context& context);

}  // namespace c4
