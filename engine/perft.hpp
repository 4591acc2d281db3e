#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/board.hpp"

namespace c4 {

/// Counts the sequences of exactly `depth` moves. A winning move is counted and ends its line.
std::uint64_t perft(const Board& board, int depth);

/// The keys of the distinct positions one move on from these, in order.
std::vector<Bitboard> next_ply(std::span<const Bitboard> keys);

}  // namespace c4
