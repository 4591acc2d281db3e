#include "arena/saved_games.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/field.hpp"
#include "cli/match_arguments.hpp"
#include "lab/findings.hpp"
#include "lab/store/players.hpp"

namespace c4::cli {
namespace {

constexpr int default_games = MatchSettings().games;

int compare(const Arguments& arguments) {
  const MatchSettings settings = match_settings(arguments, default_games);
  const auto games_file = arguments.output_file("--save-games", {".txt"});
  Workers workers(arguments.threads());
  const std::string& a = arguments.text("A");
  const std::string& b = arguments.text("B");
  const Field field = assemble({a, b}, workers);

  std::vector<SeatedGame> games;
  const MeteredPlayer metered_a(*field.players[0]);
  const MeteredPlayer metered_b(*field.players[1]);
  const MatchResult match = play_match(metered_a, metered_b, settings, workers, &games);
  const Tally& first = match.as_first;
  std::string text =
      caveat_lines(field.caveats) +
      fmt::format(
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
  Json json = joined(joined({{"a", a}, {"b", b}}, record(match)),
                     {{"caveats", field.caveats}, {"verdict", verdict(match.elo, a, b)}});
  for (const auto& [seat, name, effort] :
       {std::tuple("a", a, metered_a.effort()), std::tuple("b", b, metered_b.effort())}) {
    if (effort.expansions > 0) {
      json["per_move"][seat] = record(effort);
      text += fmt::format("{} {}\n", name, describe(effort));
    }
  }
  arguments.print(json, text);
  if (games_file) {
    write_file(*games_file, games_text(games, a, b));
  }
  return 0;
}

}  // namespace

Command compare_command() {
  using Takes = Parameter::Takes;
  return {.name = "compare",
          .help = "Play a paired match between two players",
          .examples = {"compare best minimax:depth=4 --games 200 --save-games games.txt",
                       "compare runs/first/genetic runs/first/normal"},
          .parameters = with_match_parameters(
              {{"A", player_help, Takes::one}, {"B", "Its opponent", Takes::one}}, default_games),
          .run = compare};
}

}  // namespace c4::cli
