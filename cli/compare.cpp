#include "arena/matches/match.hpp"
#include "arena/players/player_spec.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/matches.hpp"
#include "cli/watcher.hpp"
#include "lab/output/findings.hpp"

namespace c4::cli {
namespace {

constexpr int default_games = MatchSettings().games;

void print_match(const Arguments& arguments, const Field& field, const MatchResult& match,
                 const std::array<Effort, 2>& efforts, bool is_stopped) {
  const std::string& a = arguments.text("A");
  const std::string& b = arguments.text("B");
  const Tally& first = match.as_first;
  std::string text =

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
  Json json = joined(record(NamedMatch{{a, b}, match}), {{"verdict", verdict(match.elo, a, b)}});
  for (const auto& [seat, name, effort] :
       {std::tuple("a", a, efforts[0]), std::tuple("b", b, efforts[1])}) {
    if (effort.expansions > 0) {
      json["per_move"][seat] = record(effort);
      text += fmt::format("{} {}\n", name, describe(effort));
    }
  }
  field.print(arguments, is_stopped ? marked_as_stopped(json) : json, text);
}

int compare(const Arguments& arguments) {
  const MatchSettings settings = match_settings(arguments, default_games);
  const auto games_file = arguments.output_file("--save-games", {".txt"});
  Workers workers = command_workers(arguments.threads());
  const Field field = assemble({arguments.text("A"), arguments.text("B")}, workers);
  const MeteredPlayer a(*field.players[0]);
  const MeteredPlayer b(*field.players[1]);
  const auto conclude = [&](const MatchResult& match, std::span<const SeatedGame> games) {
    print_match(arguments, field, match, {a.effort(), b.effort()},
                std::cmp_less(games.size(), settings.games));
    if (games_file) {
      write_file(*games_file, games_text(games, arguments.text("A"), arguments.text("B")));
    }
  };

  std::vector<SeatedGame> games;
  MatchSoFar so_far;
  const auto hand_over = [&] {
    if (so_far.is_empty()) {
      arguments.print(marked_as_stopped({{"games", 0}}), "");
    } else {
      conclude(so_far.result(settings), so_far.games());
    }
  };
  const MatchResult match = [&] {
    Watcher watcher(
        {"games", static_cast<std::size_t>(settings.games), counter(workers), hand_over});
    return play_match(a, b, settings, workers, &games, [&](std::span<const SeatedGame> pairs) {
      watcher.keep([&] { so_far.add(pairs); });
    });
  }();
  conclude(match, games);
  return 0;
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .help = "Play a paired match between two players",
          .examples = {"compare best minimax:depth=4 --games 200 --save-games games.txt",
                       "compare runs/first/genetic runs/first/normal"},
          .parameters = with_match_parameters(
              {{"A", player_help(), Takes::one}, {"B", "Its opponent", Takes::one}}, default_games),
          .run = compare};
}

}  // namespace c4::cli
