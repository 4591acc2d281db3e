#pragma once

#include <cstdint>

#include "base/names.hpp"
#include "engine/move_scores.hpp"

namespace c4 {

enum class Heuristic : std::uint8_t { windows, weighted, none };
inline constexpr Names<Heuristic, 2> heuristic_names{{"windows", "weighted"}};

/// With a heuristic, this is added to the value of a win, so that it outranks any heuristic score.
inline constexpr int win_bonus = 1'000'000;

/// With `best`, a move that is worse than the best may get an upper bound in place of its score.
enum class Exact : std::uint8_t { all, best };

/// Searches `depth` plies, counting the move itself. A win is worth the depth left after it plus
/// one, and a draw 0. The heuristic is always scored for the side to move at the root.
MoveScores alpha_beta(const Board& board, int depth, Heuristic heuristic, Exact exact = Exact::all);

inline constexpr int max_lookahead_depth = 12;

/// Each ply divides the weight of a win or loss by this. It is above the number of ways to play
/// two moves, so that a loss on the next move outweighs all the wins that could follow it.
inline constexpr double lookahead_discount = std::bit_ceil((column_count * column_count) + 1U);

/// Walks every line of play to `depth` plies. Each win adds to its first move's score, and each
/// loss subtracts; a win by that move itself is worth 1. Playing under one's own winning cell,
/// which lets the opponent block it, ends the line as a loss two plies on.
MoveScores lookahead(const Board& board, int depth);

}  // namespace c4
