#pragma once

#include <cstdint>

#include "engine/board.hpp"

namespace c4 {

/// Counts the sequences of exactly `depth` moves. A winning move is counted and ends its line.
std::uint64_t perft(const Board& board, int depth);

}  // namespace c4
