#include "engine/perft.hpp"

#include "cli/command.hpp"

namespace c4::cli {
namespace {

/// Each ply takes about seven times as long as the one before.
constexpr int deepest = 14;

int count(const Arguments& arguments) {
  const int depth = arguments.whole("DEPTH", 0, deepest).value_or(0);
  const std::uint64_t sequences = perft(Board(), depth);
  arguments.print({{"depth", depth}, {"count", sequences}}, fmt::format("{}\n", sequences));
  return 0;
}

}  // namespace

Command perft_command() {
  return {.name = "perft",
          .help = "Count the move sequences of a given length",
          .examples = {"perft 8"},
          .parameters = {{"DEPTH", fmt::format("From 0 to {}", deepest), Parameter::Takes::one}},
          .run = count};
}

}  // namespace c4::cli
