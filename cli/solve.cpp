#include "base/clocks.hpp"
#include "cli/command.hpp"
#include "engine/solver/solver.hpp"

namespace c4::cli {
namespace {

using solver::Precision;

int solve(const Arguments& arguments) {
  const int threads = arguments.threads();
  const std::size_t table_bytes = arguments.table_bytes(solver::default_table_megabytes);

  const Precision precision = arguments.has("--outcome") ? Precision::outcome : Precision::score;
  const bool afresh = arguments.has("--clear-table");
  const solver::Book no_book;
  const solver::Book& book = arguments.has("--no-book") ? no_book : solver::opening_book();
  solver::Table table(table_bytes);

  const Sharing sharing = afresh ? Sharing::within_each : Sharing::by_position_if_many;
  print_answers(arguments, threads, sharing, [&](const Question& question) {
    if (afresh) {
      table.clear();
    }
    solver::Solver solver(table, book, &question.workers);
    const double start = wall_clock();
    Answer answer;
    if (arguments.has("--all-moves")) {
      answer.add_scores(solver.move_scores(question.board, precision));
    } else {
      const int score = solver.score(question.board, precision);
      answer = {.fields = {{"score", score}}, .text = std::to_string(score)};
    }
    answer.fields.update({{"nodes", solver.nodes()}, {"seconds", wall_clock() - start}});
    return answer;
  });
  return 0;
}

}  // namespace

Command solve_command() {
  return {.name = "solve",
          .help = "Give exact scores under perfect play",
          .examples = {"solve 4453 --all-moves"},
          .parameters = {positions_parameter(),
                         {"--all-moves", "Score each of the seven moves", Takes::nothing},
                         {"--outcome", "Only 1, 0 or -1 for a win, draw or loss; faster",
                          Takes::nothing},
                         {"--no-book", "Do not use the opening book", Takes::nothing},
                         {"--clear-table", "Forget each position before the next, for timing",
                          Takes::nothing},
                         memory_parameter(solver::default_table_megabytes),
                         threads_parameter()},
          .run = solve};
}

}  // namespace c4::cli
