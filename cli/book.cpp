#include "arena/players/player_spec.hpp"
#include "base/clocks.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/watcher.hpp"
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
  const int plies = arguments.whole("--plies", 0, 12).value_or(4);
  const int slow_nodes = arguments.whole("--nodes", 1, 2'000'000'000).value_or(1'000'000);
  const Game root = arguments.start_position();
  Workers workers(arguments.threads());
  solver::Table table(arguments.table_bytes(default_megabytes));
  solver::Book book = open_book(file);

  Console console;
  const std::atomic<bool>& stop = stop_run_on_signals();
  double saved_at = wall_clock();
  solver::Solver solver(table, book, &workers);
  const std::unique_ptr<Evaluator> guide = make_evaluator(shipped_model());
  solver.guide_by(*guide);
  solver::BookBuilder builder(book, table, solver, slow_nodes, [&] {
    console.status(fmt::format("The book has {}", counted(book.size(), "position")));
    if (wall_clock() - saved_at > 30) {
      write_file(file, book.encode());
      saved_at = wall_clock();
    }
    return !stop && (book.size() + 4) * sizeof(std::uint64_t) <= largest_book;
  });
  const bool complete = builder.cover(root.board(), plies);
  write_file(file, book.encode());
  console.clear_status();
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
                         {"--plies",
                          "Cover perfect play after any opening up to this long (default 4)"},
                         {"--nodes", "Follow positions that take this many (default 1000000)"},
                         start_parameter(),
                         memory_parameter(default_megabytes),
                         threads_parameter()},
          .run = grow_book};
}

}  // namespace c4::cli
