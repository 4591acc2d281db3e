#include "arena/matches/tournament.hpp"

#include <algorithm>
#include <cmath>

#include "arena/matches/match.hpp"
#include "arena/players/player_spec.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/matches.hpp"
#include "cli/watcher.hpp"
#include "lab/output/findings.hpp"

namespace c4::cli {
namespace {

constexpr int default_games_a_pair = 200;

using PlayerNames = std::span<const std::string>;

/// Scripts rely on both ends being numbers, so an open one is a number that no rating reaches.
Elo with_closed_ends(const Rating& rating) {
  constexpr double far = 99'999;
  return {.estimate = rating.estimate,
          .low = rating.low.value_or(-far),
          .high = rating.high.value_or(far)};
}

Json matches_json(std::span<const Encounter> encounters, PlayerNames names) {
  return record(mapped(encounters, [&](const Encounter& match) {
    return NamedMatch{{names[match.a], names[match.b]}, match.result};
  }));
}

Json as_json(const Tournament& tournament, PlayerNames names) {
  Json json{{"anchor", tournament.anchor ? Json(names[*tournament.anchor]) : Json()}};
  for (const int player : tournament.ranking) {
    const Tally total = tournament.total(player);
    json["players"].push_back(joined(
        joined({{"name", names[player]}}, record(with_closed_ends(tournament.ratings[player]))),
        joined(record(total), {{"score", total.score()}})));
  }
  json["matches"] = matches_json(tournament.encounters, names);
  return json;
}

std::string notes_on(const Tournament& tournament, PlayerNames names) {
  std::string notes = fmt::format(
      "{} Results are the row's wins, draws and losses.\n",
      tournament.anchor ? fmt::format("Ratings are relative to {}.", names[*tournament.anchor])
                        : "Ratings average zero.");
  if (std::ranges::any_of(tournament.ratings,
                          [](const Rating& rating) { return !rating.low || !rating.high; })) {
    notes +=
        "Some players won every game against all below them, so their lead could be any size.\n";
    notes += tournament.anchor ? ""
                               : "That leaves the average unknown too. For closer intervals, set "
                                 "one player at zero with --anchor.\n";
  }
  if (std::ranges::any_of(tournament.encounters, &MatchResult::is_mostly_repeats,
                          &Encounter::result)) {
    notes += "Some matches were mostly repeats of a few games, and so say little.\n";
  }
  return notes;
}

std::string as_text(const Tournament& tournament, PlayerNames names) {
  Rows rows{{"Player", "Elo", "95% interval", "Score"}};
  for (const int player : tournament.ranking) {
    const Rating& rating = tournament.ratings[player];
    rows[0].push_back(fmt::format("vs {}", rows.size()));
    std::vector<std::string> row{fmt::format("{} {}", rows.size(), names[player]),
                                 fmt::format("{:+}", std::lround(rating.estimate)),
                                 player == tournament.anchor ? "anchor" : interval_text(rating),
                                 percent(tournament.total(player).score())};
    for (const int other : tournament.ranking) {
      const auto [wins, draws, losses] = tournament.cross_table[player][other];
      row.push_back(other == player ? "." : fmt::format("{}-{}-{}", wins, draws, losses));
    }
    rows.push_back(row);
  }
  return aligned(rows) + notes_on(tournament, names);
}

std::string as_csv(const Tournament& tournament, PlayerNames names) {
  std::string header = "player,elo,elo_low,elo_high,games,wins,draws,losses,score";
  std::string body;
  for (const int player : tournament.ranking) {
    const Elo elo = with_closed_ends(tournament.ratings[player]);
    const Tally total = tournament.total(player);
    header += "," + csv_text_field("score against " + names[player]);
    body += fmt::format("{},{:.1f},{:.1f},{:.1f},{},{},{},{},{:.6f}", csv_text_field(names[player]),
                        elo.estimate, elo.low, elo.high, total.games(), total.wins, total.draws,
                        total.losses, total.score());
    for (const int other : tournament.ranking) {
      body += other == player
                  ? ","
                  : fmt::format(",{:.6f}", tournament.cross_table[player][other].score());
    }
    body += '\n';
  }
  return header + '\n' + body;
}

/// Ratings need every match, so a tournament that is stopped has only the matches.
void print_matches(const Arguments& arguments, std::span<const Encounter> encounters,
                   const Field& field) {
  const PlayerNames names = field.names;
  std::string text;
  for (const auto& [a, b, result, half_points] : encounters) {
    text += describe(result, names[a], names[b]) + '\n';
  }
  field.print(arguments, marked_as_stopped({{"matches", matches_json(encounters, names)}}), text);
}

Tournament play_watched(const Arguments& arguments, const Field& field, PlayerNames names,
                        std::optional<int> anchor, const MatchSettings& settings, Workers& workers,
                        std::optional<OutputFile>& saved_games) {
  std::vector<Encounter> played;
  Encounter next{.b = 1};
  MatchSoFar so_far;
  const auto add = [&](const MatchResult& result, std::span<const SeatedGame> games) {
    played.push_back({.a = next.a, .b = next.b, .result = result});
    if (saved_games) {
      saved_games->write(games_text(games, names[next.a], names[next.b]));
    }
    so_far = {};
    if (++next.b == std::ssize(names)) {
      next = {.a = next.a + 1, .b = next.a + 2};
    }
  };
  const auto hand_over = [&] {
    if (!so_far.is_empty()) {
      add(so_far.result(settings), so_far.games());
    }
    if (saved_games && !played.empty()) {
      saved_games->finish();
    }
    saved_games.reset();
    print_matches(arguments, played, field);
  };
  const std::size_t matches = names.size() * (names.size() - 1) / 2;
  Watcher watcher({"games", matches * settings.games, counter(workers), hand_over});
  return play_tournament(
      field.players, settings, anchor, workers,
      [&](const Encounter& match, std::span<const SeatedGame> games) {
        watcher.keep([&] {
          Console().say(describe(match.result, names[match.a], names[match.b]));
          add(match.result, games);
        });
      },
      [&](std::span<const SeatedGame> pairs) { watcher.keep([&] { so_far.add(pairs); }); });
}

int hold_tournament(const Arguments& arguments) {
  std::vector<std::string> names = arguments.all("PLAYER");
  const std::optional<int> anchor = arguments.parsed("--anchor", [&](const std::string& name) {
    if (!contains(names, name)) {
      names.push_back(name);
    }
    return static_cast<int>(std::ranges::find(names, name) - names.begin());
  });
  if (names.size() < 2 || names.size() > max_tournament_players) {
    throw InputError("a tournament takes from 2 to {} players", max_tournament_players);
  }
  const MatchSettings settings = match_settings(arguments, default_games_a_pair);
  const auto csv_file = arguments.output_file("--csv", {".csv"});
  const auto games_file = arguments.output_file("--save-games", {".txt"});
  if (csv_file && games_file &&
      fs::weakly_canonical(fs::absolute(*csv_file)) ==
          fs::weakly_canonical(fs::absolute(*games_file))) {
    throw InputError("--csv and --save-games name the same file");
  }
  Workers workers = command_workers(arguments.threads());
  const Field field = assemble(names, workers);

  std::optional<OutputFile> saved_games;
  if (games_file) {
    saved_games.emplace(*games_file, OutputFile::Name::users);
  }
  const Tournament tournament =
      play_watched(arguments, field, names, anchor, settings, workers, saved_games);
  field.print(arguments, as_json(tournament, names), as_text(tournament, names));
  if (saved_games) {
    saved_games->finish();
  }
  if (csv_file) {
    write_file(*csv_file, as_csv(tournament, names));
  }
  return 0;
}

}  // namespace

Command tournament_command() {
  return {.name = "tournament",
          .help = "Play a round robin and rate the players",
          .examples = {"tournament best lookahead --anchor random --csv ratings.csv"},
          .parameters = with_match_parameters(
              {{"PLAYER", player_help(), Takes::any_number},
               {"--anchor",
                "Rate this player 0, in place of the average; it joins the field if need be",
                Takes::at_most_one, "PLAYER"},
               {"--csv", "Write the ratings and the cross-table here", Takes::at_most_one, "FILE"}},
              default_games_a_pair),
          .run = hold_tournament};
}

}  // namespace c4::cli
