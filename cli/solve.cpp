#include "base/clocks.hpp"
#include "cli/command.hpp"
#include "engine/solver/solver.hpp"

namespace c4::cli {
namespace {

using solver::Precision;

int solve(const Arguments& arguments) {
  const int threads = arguments.threads();
  const std::size_t table_bytes = arguments.table_bytes(solver::default_table_megabytes);
  const std::vector<Game> positions = arguments.open_positions();
  const Precision precision = arguments.has("--outcome") ? Precision::outcome : Precision::score;
  const bool afresh = arguments.has("--clear-table");
  const solver::Book no_book;
  const solver::Book& book = arguments.has("--no-book") ? no_book : solver::opening_book();
  solver::Table table(table_bytes);

  // Threads waste least on positions of their own, if there are enough to keep all busy.
  const bool apart = !afresh && std::ssize(positions) >= 4 * threads;
  Workers between_positions(apart ? threads : 1);
  Workers within_position(apart ? 1 : threads);
  print_answers(arguments, positions, between_positions, [&](std::size_t i) {
    if (afresh) {
      table.clear();
    }
    solver::Solver solver(table, book, &within_position);
    const double start = wall_clock();
    Answer answer;
    if (arguments.has("--all-moves")) {
      answer.add_scores(solver.move_scores(positions[i].board(), precision));
    } else {
      const int score = solver.score(positions[i].board(), precision);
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
