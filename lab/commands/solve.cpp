#include "base/clocks.hpp"
#include "lab/commands/answers.hpp"

namespace c4 {

extern void reply_to(const Solution& solution, Reply& reply, const Context& /*context*/) {
  if (const int* score = std::get_if<int>(&solution.score)) {
    reply.json["score"] = *score;
    reply.text = std::to_string(*score);
  } else {
    add_scores(reply, std::get<MoveScores>(solution.score));
  }
  reply.json.update({{"nodes", solution.nodes}, {"seconds", solution.seconds}});
}

Answers<Solution> solve(const SolveRequest& request, Context& context) {
  const auto precision = request.outcome ? solver::Precision::outcome : solver::Precision::score;
  const solver::Book no_book;
  solver::Table table(megabytes(request.megabytes));
  const auto solve_one = [&](const Game& game, std::size_t /*number*/, Workers& workers) {
    if (request.clear_table) {
      table.clear();
    }
    solver::Solver solver(table, request.no_book ? no_book : solver::opening_book(), &workers);
    const double start = wall_clock();
    decltype(Solution::score) score;
    request.all_moves ? score = solver.move_scores(game.board(), precision)
                      : score = solver.score(game.board(), precision);
    return Solution{score, solver.nodes(), wall_clock() - start};
  };
  // Threads waste least on positions of their own, if there are enough to keep all busy.
  const int threads = threads_or_all_cores(request.threads);
  return answer_positions<Solution>(request.positions, context, threads,
                                    request.clear_table ? SIZE_MAX : 4 * threads, solve_one);
}

extern Command solve_command() {
  const auto request = std::make_shared<SolveRequest>();
  return {
      .name = "solve",
      .help = "Give exact scores under perfect play",
      .examples = {"solve 4453 --all-moves"},
      .parameters = {positions_parameter(request->positions),
                     parameter("--all-moves", request->all_moves, "Score each column"),
                     parameter("--outcome", request->outcome,
                               "Only 1, 0 or -1 for a win, draw or loss; faster"),
                     parameter("--no-book", request->no_book, "Do not use the opening book"),
                     parameter("--clear-table", request->clear_table,
                               "Forget each position before the next, for timing"),
                     memory_parameter(request->megabytes), threads_parameter(request->threads)},
      .run = [=](Context& context) { return positions_reply(solve(*request, context), context); }};
}

}  // namespace c4
