#include "lab/commands/matches.hpp"
#include "lab/commands/watcher.hpp"

namespace c4 {
namespace {

Reply reply(const CompareResult& result) {
  const std::string& a = result.players[0];
  const std::string& b = result.players[1];
  const MatchResult& match = result.match;
  if (match.all.games() == 0) {
    return {{{"games", 0}}, "", result};
  }
  const Tally& first = match.as_first;
  std::string text = fmt::format(
      "{}\nScore {}. As first player: {} won, {} drawn, {} lost. {} from {}-ply openings.\n"
      "Verdict: {}\n",
      describe(match, a, b), percent(match.all.score()), with_commas(first.wins),
      with_commas(first.draws), with_commas(first.losses),
      counted(match.distinct_games, "distinct game"), match.opening_plies,
      verdict_sentence(match, a, b));
  if (match.is_mostly_repeats()) {
    text += fmt::format("Most games were repeats: the interval rests on {}.\n",
                        counted(match.distinct_pairs, "distinct pair"));
  }
  Json json = joined(record(NamedMatch{{a, b}, match}), {{"verdict", verdict(match.elo, a, b)}});
  for (const std::size_t seat : {0, 1}) {
    if (const Effort& effort = result.efforts.at(seat); effort.expansions > 0) {
      json["per_move"][seat == 0 ? "a" : "b"] = record(effort);
      text += fmt::format("{} {}\n", result.players[seat], describe(effort));
    }
  }
  return measured_reply(result, json, text);
}

}  // namespace

CompareResult compare(const CompareRequest& request, Context& context) {
  Workers workers = command_workers(request.threads, context);
  Field field({request.a, request.b}, context);
  field.examine(workers);
  const MeteredPlayer a(*field.players[0]);
  const MeteredPlayer b(*field.players[1]);
  const auto conclude = [&](const MatchResult& match, std::span<const SeatedGame> games) {
    CompareResult result{field.measured(), match, {a.effort(), b.effort()}};
    if (request.save_games && !games.empty()) {
      result.attempt(
          [&] { write_file(*request.save_games, games_text(games, request.a, request.b)); });
    }
    return result;
  };

  std::vector<SeatedGame> games;
  MatchSoFar so_far;
  const auto hand_over = [&] {
    return reply(conclude(so_far.result(request.match), so_far.games()));
  };
  const std::size_t total = request.match.games;
  const MatchResult match = [&] {
    Watcher watcher(context, {"games", total, counter(workers), hand_over});
    return play_match(a, b, request.match, workers, &games,
                      [&](auto pairs) { watcher.keep([&] { so_far.add(pairs); }); });
  }();
  return conclude(match, games);
}

extern Command compare_command() {
  const auto request = std::make_shared<CompareRequest>();
  return {
      .name = "compare",
      .help = "Play a paired match between two players",
      .examples = {"compare best minimax:depth=4 --games 200 --save-games games.txt",
                   "compare runs/first/genetic runs/first/normal"},
      .parameters = with_match_parameters(*request, {parameter("A", request->a, player_help()),
                                                     parameter("B", request->b, "Its opponent")}),
      .run = [=](Context& context) { return reply(compare(*request, context)); }};
}

}  // namespace c4
