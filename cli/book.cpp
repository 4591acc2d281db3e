#include "base/clocks.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/watcher.hpp"
#include "engine/notation.hpp"
#include "engine/solver/book_builder.hpp"
#include "lab/output/console.hpp"

namespace c4::cli {
namespace {

constexpr int default_megabytes = 2048;
constexpr std::size_t largest_book = 5'000'000;

solver::Book open_book(const fs::path& file) {
  require_writable(file);
  if (!fs::exists(file)) {
    return {};
  }
  const std::string bytes = read_file(file, largest_book);
  try {
    return solver::Book::decode(bytes);
  } catch (const InputError& error) {
    throw InputError("{}: {}", file.string(), error.what());
  }
}

int grow_book(const Arguments& arguments) {
  const std::string& file = arguments.text("FILE");
  const int last_stage = arguments.whole("--plies", 0, 12).value_or(4);
  const int slow_nodes = arguments.whole("--nodes", 1, 2'000'000'000).value_or(1'000'000);
  const Game root = arguments.parsed("--from", parse_position).value_or(Game());
  require_playing(root);
  Workers workers(arguments.threads());
  solver::Table table(arguments.table_bytes(default_megabytes));
  solver::Book book = open_book(file);

  Console console;
  const std::atomic<bool>& stop = stop_run_on_signals();
  int stage = 0;
  double saved_at = wall_clock();
  solver::BookBuilder builder(book, table, workers, slow_nodes, [&] {
    console.status(
        fmt::format("Openings of {} plies: {}", stage, counted(book.size(), "position")));
    if (wall_clock() - saved_at > 30) {
      write_file(file, book.encode());
      saved_at = wall_clock();
    }
    return !stop && (book.size() + 4) * sizeof(std::uint64_t) <= largest_book;
  });
  while (stage <= last_stage && builder.cover(root.board(), stage)) {
    ++stage;
  }
  write_file(file, book.encode());
  console.clear_status();
  const bool complete = stage > last_stage;
  arguments.print({{"positions", book.size()}, {"complete", complete}},
                  fmt::format("{} holds {}{}\n", file, counted(book.size(), "position"),
                              complete ? "" : ", and is not complete"));
  return stop ? stopped_exit_status() : 0;
}

}  // namespace

Command book_command() {
  return {.name = "book",
          .help = "Make an opening book, or go on with one",
          .examples = {"book my-book.bin --from 4453445 --plies 0"},
          .parameters = {{"FILE", "The book", Takes::one},
                         {"--plies", "Cover perfect play after any opening this long (default 4)"},
                         {"--nodes", "Keep positions that take this many (default 1000000)"},
                         {"--from", "Cover only what follows this position", Takes::at_most_one,
                          "POSITION"},
                         memory_parameter(default_megabytes),
                         threads_parameter()},
          .run = grow_book};
}

}  // namespace c4::cli
