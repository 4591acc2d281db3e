#pragma once

#include <string>
#include <string_view>

#include "engine/solver/advice.hpp"

/// The solver's advice in words, for the terminal and the page. Red moves first.
namespace c4 {

std::string_view colour_at(int ply);

std::string hint_text(const std::optional<solver::Hint>& hint);

/// For a game that somebody lost. Nobody chose its first `opening` discs.
std::string review_text(const Game& game, const solver::Review& review, int opening = 0);

}  // namespace c4
