#include "arena/players/player_spec.hpp"
#include "base/clocks.hpp"
#include "engine/solver/book_builder.hpp"
#include "lab/commands/positions.hpp"

namespace c4 {
namespace {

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

Reply reply(const fs::path& file, const BookResult& book) {
  return {{{"positions", book.positions}, {"complete", book.is_complete}},
          fmt::format("{} holds {}{}\n", file.string(), counted(book.positions, "position"),
                      book.is_complete ? "" : ", and is not complete"),
          book};
}

}  // namespace

BookResult grow_book(const BookRequest& request, Context& context) {
  Workers workers(threads_or_all_cores(request.threads));
  solver::Table table(megabytes(request.megabytes));
  solver::Book book = open_book(request.file);
  context.expect_stop(/*saves=*/true);
  const auto save = [&] { write_file(request.file, book.encode()); };
  Throttle saving{.least_pause = 30, .next = wall_clock() + 30};
  solver::Solver solver(table, book, &workers);
  const std::unique_ptr<Evaluator> guide = make_evaluator(shipped_model());
  solver.guide_by(*guide);
  solver::BookBuilder builder(book, table, solver, request.nodes, [&] {
    context.handle(Progress{.detail = "The book has " + counted(book.size(), "position")});
    saving.run(save);
    return !context.stop && (book.size() + 4) * sizeof(std::uint64_t) <= largest_book;
  });
  const bool is_complete = builder.cover(request.start.board(), request.plies);
  save();
  return {{.is_stopped = context.stop}, book.size(), is_complete};
}

extern Command book_command() {
  const auto request = std::make_shared<BookRequest>();
  return {
      .name = "book",
      .help = "Make an opening book for 7x6, or go on with one",
      .examples = {"book my-book.bin --from 4453445 --plies 0"},
      .parameters = {parameter("FILE", request->file, "The book"),
                     parameter("--plies", request->plies,
                               "Cover perfect play after any opening up to this long",
                               whole(0, 12)),
                     parameter("--nodes", request->nodes, "Follow positions that take this many",
                               whole(1, 2'000'000'000)),
                     start_parameter(request->start), memory_parameter(request->megabytes),
                     threads_parameter(request->threads)},
      .run = [=](Context& context) { return reply(request->file, grow_book(*request, context)); },
      .boards = BoardScope::standard};
}

}  // namespace c4
