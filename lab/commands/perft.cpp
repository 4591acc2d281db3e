#include "engine/perft.hpp"

#include "lab/commands/positions.hpp"
#include "lab/commands/watcher.hpp"

namespace c4 {
namespace {

/// Each ply multiplies the time by about the number of columns.
constexpr int deepest = 14;

std::uint64_t distinct_positions(int depth, Context& context) {
  constexpr std::size_t most = 20'000'000;
  std::vector<Bitboard> keys(1);
  Workers workers = command_workers(1, context);
  const Watcher watcher(context, {"plies", static_cast<std::size_t>(depth), counter(workers)});
  workers.for_each_batch(depth, 1, [&](std::size_t ply, std::size_t /*length*/) {
    if (keys.size() > most) {
      throw InputError("the positions after ply {} would not fit in memory", ply);
    }
    keys = next_ply(keys);
  });
  return keys.size();
}

}  // namespace

std::uint64_t perft(int depth, Context& context) {
  constexpr int trunk = 3;  // too short to end a game or fill a column
  std::vector<Board> branches(1);
  for (int ply = 0; ply < std::min(trunk, depth); ++ply) {
    for (const Board& board : std::exchange(branches, {})) {
      for (Column column = 0; column < column_count; ++column) {
        branches.push_back(board.after(column));
      }
    }
  }
  std::uint64_t sequences = 0;
  Workers workers = command_workers(1, context);
  const Watcher watcher(context, {"branches", branches.size(), counter(workers)});
  workers.for_each_batch(branches.size(), 1, [&](std::size_t i, std::size_t /*length*/) {
    sequences += perft(branches[i], std::max(0, depth - trunk));
  });
  return sequences;
}

extern Command perft_command() {
  const auto depth = std::make_shared<std::optional<int>>();
  const auto are_distinct = std::make_shared<bool>();
  return {.name = "perft",
          .help = "Count the move sequences of a given length",
          .examples = {"perft 8"},
          .parameters = {parameter("DEPTH", *depth, fmt::format("From 0 to {}", deepest),
                                   whole(0, deepest))
                             .taking(Takes::one),
                         parameter("--positions", *are_distinct,
                                   "Count the distinct positions that they lead to")},
          .run = [=](Context& context) {
            const std::uint64_t count = *are_distinct ? distinct_positions(depth->value(), context)
                                                      : perft(depth->value(), context);
            return Reply{{{"depth", **depth}, {"count", count}}, fmt::format("{}\n", count)};
          }};
}

}  // namespace c4
