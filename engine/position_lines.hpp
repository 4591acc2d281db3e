#pragma once

#include <functional>
#include <istream>
#include <string_view>

#include "engine/game.hpp"

namespace c4 {

/// Calls `visit` with the first word of each line, as a position, and the rest of the line up to
/// any `#`. A line may also be one of Kaggle's boards in JSON. Passes over blank lines and
/// comments. Each InputError gets the source and the line.
void read_positions(std::istream& lines, std::string_view source,
                    const std::function<void(const Game&, std::string_view rest)>& visit);

/// Moves such as `4453`, or such a board. Throws InputError.
Game parse_moves_or_board(std::string_view text);

}  // namespace c4
