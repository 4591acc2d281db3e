#include <cmath>

#include "lab/commands/matches.hpp"
#include "lab/commands/watcher.hpp"

namespace c4 {
namespace {

using PlayerNames = std::span<const std::string>;

Json matches_json(std::span<const Encounter> encounters, PlayerNames names) {
  return record(mapped(encounters, [&](const Encounter& match) {
    return NamedMatch{{names[match.a], names[match.b]}, match.result};
  }));
}

Json as_json(const Tournament& tournament, PlayerNames names) {
  Json json{{"anchor", tournament.anchor ? Json(names[*tournament.anchor]) : Json()}};
  for (const int player : tournament.ranking) {
    const Tally total = tournament.total(player);
    json["players"].push_back(
        joined(joined({{"name", names[player]}}, record(as_elo(tournament.ratings[player]))),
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
    std::vector<std::string> row{
        fmt::format("{} {}", rows.size(), names[player]),
        fmt::format("{:+}", std::lround(rating.estimate)),
        player == tournament.anchor ? "anchor" : interval_text(as_elo(rating)),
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
  const auto end = [](double elo) { return std::isinf(elo) ? "" : fmt::format("{:.1f}", elo); };
  for (const int player : tournament.ranking) {
    const Elo elo = as_elo(tournament.ratings[player]);
    const Tally total = tournament.total(player);
    header += "," + csv_text_field("score against " + names[player]);
    body += fmt::format("{},{:.1f},{},{},{},{},{},{},{:.6f}", csv_text_field(names[player]),
                        elo.estimate, end(elo.low), end(elo.high), total.games(), total.wins,
                        total.draws, total.losses, total.score());
    for (const int other : tournament.ranking) {
      body += other == player
                  ? ","
                  : fmt::format(",{:.6f}", tournament.cross_table[player][other].score());
    }
    body += '\n';
  }
  return header + '\n' + body;
}

Reply reply(const TournamentResult& result) {
  const PlayerNames names = result.players;
  if (!result.found.ratings.empty()) {
    return measured_reply(result, as_json(result.found, names), as_text(result.found, names));
  }
  std::string text;
  for (const Encounter& match : result.found.encounters) {
    text += describe(match.result, names[match.a], names[match.b]) + '\n';
  }
  return measured_reply(result, {{"matches", matches_json(result.found.encounters, names)}}, text);
}

TournamentResult play_watched(const TournamentRequest& request, const Field& field,
                              std::optional<int> anchor, Workers& workers, Context& context) {
  const PlayerNames names = field.names;
  std::optional<OutputFile> saved_games;
  if (request.save_games) {
    saved_games.emplace(*request.save_games, OutputFile::Name::users);
  }
  std::vector<Encounter> played;
  Encounter next{.b = 1};
  MatchSoFar so_far;
  const auto add = [&](const MatchResult& match, std::span<const SeatedGame> games) {
    played.push_back({.a = next.a, .b = next.b, .result = match});
    if (saved_games) {
      saved_games->write(games_text(games, names[next.a], names[next.b]));
    }
    so_far = {};
    if (++next.b == std::ssize(names)) {
      next = {.a = next.a + 1, .b = next.a + 2};
    }
  };
  const auto conclude = [&](const Tournament& found) {
    TournamentResult result{field.measured(), found};
    if (saved_games && !played.empty()) {
      result.attempt([&] { saved_games->finish(); });
    }
    saved_games.reset();
    return result;
  };
  const auto hand_over = [&] {
    if (const std::vector<SeatedGame> games = so_far.games(); !games.empty()) {
      add(so_far.result(request.match), games);
    }
    return reply(conclude({.encounters = played}));
  };
  const std::size_t games = names.size() * (names.size() - 1) / 2 * request.match.games;
  const Tournament whole = [&] {
    Watcher watcher(context, {"games", games, counter(workers), hand_over});
    return play_tournament(
        field.players, request.match, anchor, workers,
        [&](const Encounter& match, std::span<const SeatedGame> its_games) {
          context.say(describe(match.result, names[match.a], names[match.b]));
          watcher.keep([&] { add(match.result, its_games); });
        },
        [&](std::span<const SeatedGame> pairs) { watcher.keep([&] { so_far.add(pairs); }); });
  }();
  return conclude(whole);
}

}  // namespace

TournamentResult tournament(const TournamentRequest& request, Context& context) {
  std::vector<std::string> names = request.players;
  std::optional<int> anchor;
  if (request.anchor) {
    anchor = std::ranges::find(names, *request.anchor) - names.begin();
    names.resize(std::max<std::size_t>(names.size(), *anchor + 1), *request.anchor);
  }
  if (names.size() < 2 || names.size() > max_tournament_players) {
    throw InputError("a tournament takes from 2 to {} players", max_tournament_players);
  }
  if (request.csv && request.save_games &&
      fs::weakly_canonical(fs::absolute(*request.csv)) ==
          fs::weakly_canonical(fs::absolute(*request.save_games))) {
    throw InputError("{} and {} name the same file", context.argument("--csv"),
                     context.argument("--save-games"));
  }
  Workers workers = command_workers(request.threads, context);
  Field field(names, context);
  field.examine(workers);
  TournamentResult result = play_watched(request, field, anchor, workers, context);
  if (request.csv) {
    result.attempt([&] { write_file(*request.csv, as_csv(result.found, names)); });
  }
  return result;
}

extern Command tournament_command() {
  const auto request = std::make_shared<TournamentRequest>();
  return {
      .name = "tournament",
      .help = "Play a round robin and rate the players",
      .examples = {"tournament best lookahead --anchor random --csv ratings.csv"},
      .parameters = with_match_parameters(
          *request,
          {parameter("PLAYER", request->players, player_help()),
           parameter("--anchor", request->anchor,
                     "Rate this player 0, in place of the average; it joins the field if need be",
                     as_given, "PLAYER"),
           parameter("--csv", request->csv, "Write the ratings and the cross-table here",
                     output_file({".csv"}), "FILE")}),
      .run = [=](Context& context) { return reply(tournament(*request, context)); }};
}

}  // namespace c4
