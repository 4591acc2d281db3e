#include "engine/perft.hpp"

#include "cli/command.hpp"
#include "cli/watcher.hpp"

namespace c4::cli {
namespace {

/// Each ply takes about seven times as long as the one before.
constexpr int deepest = 14;

std::uint64_t count_by_branch(int depth) {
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
  Workers workers(1);
  const Watcher watcher({"branches", branches.size(), counter(workers)});
  workers.for_each_batch(branches.size(), 1, [&](std::size_t i, std::size_t /*length*/) {
    sequences += perft(branches[i], std::max(0, depth - trunk));
  });
  return sequences;
}

int count(const Arguments& arguments) {
  const int depth = arguments.whole("DEPTH", 0, deepest).value_or(0);
  const std::uint64_t sequences = count_by_branch(depth);
  arguments.print({{"depth", depth}, {"count", sequences}}, fmt::format("{}\n", sequences));
  return 0;
}

}  // namespace

Command perft_command() {
  return {.name = "perft",
          .help = "Count the move sequences of a given length",
          .examples = {"perft 8"},
          .parameters = {{"DEPTH", fmt::format("From 0 to {}", deepest), Takes::one}},
          .run = count};
}

}  // namespace c4::cli
