#include "arena/grading/graded_set.hpp"
#include "lab/commands/answers.hpp"
#include "lab/store/players.hpp"

namespace c4 {
namespace {

/// Games seldom last longer.
constexpr int usual_last_ply = std::min(cell_count - 4, line_length == 3 ? 7 : 38);

Reply reply(const std::vector<Game>& games) {
  const std::vector<std::string> positions = mapped(games, position_text);
  return {{{"positions", positions}}, lines("", positions)};
}

}  // namespace

std::vector<Game> sample(const SampleRequest& request, Context& context) {
  const int last = request.last_ply.value_or(std::max(request.first_ply, usual_last_ply));
  if (last < request.first_ply) {
    throw InputError("{} is out of range; it must be at least {}", context.argument("--last-ply"),
                     request.first_ply);
  }
  const auto player = make_player(request.player, context);
  std::vector<Game> games;
  std::atomic<std::size_t> found = 0;
  const Workers workers = command_workers(1, context);
  Watcher watcher(context, {"positions", static_cast<std::size_t>(request.count),
                            [&] { return found.load(); }, [&] { return reply(games); }});
  const auto keep = [&](const Game& game) {
    workers.check_interruption();
    watcher.keep([&] { games.push_back(game); });
    ++found;
  };
  sample_positions(*player, request.count, request.first_ply, last, Rng(request.seed), keep);
  return {games};  // a copy, since the watcher may still read them
}

extern Command sample_command() {
  const auto request = std::make_shared<SampleRequest>();
  const auto ply = whole(0, cell_count - 1);
  return {.name = "sample",
          .help = "List positions from a player's games against itself",
          .examples = {"sample lookahead --count 10"},
          .parameters = {parameter("PLAYER", request->player, player_help()),
                         parameter("--count", request->count, "How many", whole(1, 1'000'000)),
                         parameter("--first-ply", request->first_ply, "The fewest discs", ply),
                         parameter("--last-ply", request->last_ply,
                                   fmt::format("The most discs (default {})", usual_last_ply), ply),
                         seed_parameter(request->seed)},
          .run = [=](Context& context) { return reply(sample(*request, context)); }};
}

}  // namespace c4
