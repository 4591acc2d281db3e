
#include "arena/ratings/scale.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/matches.hpp"
#include "cli/watcher.hpp"
#include "lab/output/findings.hpp"

namespace c4::cli {
namespace {

int show_scale(const Arguments& arguments) {
  Json json{{"scale", scale_version}, {"players", Json::array()}};
  Rows rows{{"Reference player", "Rating", "Give or take", "On the ladder"}};
  for (const Reference& reference : references()) {
    const Rating rating = reference.with_interval();
    json["players"].push_back(
        joined({{"name", reference.name}, {"is_rung", reference.is_rung}}, record(rating)));
    rows.push_back({std::string(reference.name), fmt::format("{:.0f}", rating.estimate),
                    fmt::format("{:.0f}", reference.margin), reference.is_rung ? "yes" : ""});
  }
  arguments.print(json,
                  fmt::format("{}This is version {} of the scale. To rate a player, name it.\n",
                              aligned(rows), scale_version));
  return 0;
}

int rate_players(const Arguments& arguments) {
  const std::vector<std::string>& names = arguments.all("PLAYER");
  const int games = arguments.parsed("--games", parse_match_games).value_or(default_rating_games);
  const std::uint64_t seed = arguments.seed();
  Workers workers = command_workers(arguments.threads());
  if (names.empty()) {
    return show_scale(arguments);
  }
  const Field field = assemble(names, workers);
  const std::vector<PlayerSpec>& players = field.specs;
  Json json{{"scale", scale_version}, {"players", Json::array()}};
  const auto print = [&](const Json& result) {
    std::string text;
    for (const Json& player : result.at("players")) {
      text +=
          fmt::format("{} {}.\n", player.value("name", ""), describe(from_record<Rating>(player)));
    }
    field.print(arguments, result, text + scale_note() + '\n');
  };
  {
    const std::size_t measured = std::ranges::count_if(players, std::not_fn(fixed_rating));
    Watcher watcher(
        {"games", measured * games, counter(workers), [&] { print(marked_as_stopped(json)); }});
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto keep = [&](const Rating& rating, int played) {
        require_a_move(names[i], *field.players[i]);
        watcher.keep([&] {
          json["players"][i] = joined({{"name", names[i]}, {"games", played}}, record(rating));
        });
      };
      if (const std::optional<Rating> fixed = fixed_rating(players[i])) {
        keep(*fixed, 0);
      } else {
        measure_rating(*field.players[i], games, seed, workers, keep);
      }
    }
  }
  print(json);
  return 0;
}

}  // namespace

Command rate_command() {
  return {
      .name = "rate",
      .help = "Rate players on one fixed scale, where random is 0",
      .examples = {"rate runs/first/normal runs/first/genetic", "rate best:search=20 --games 400"},
      .parameters = {{"PLAYER", fmt::format("{}. With none, it lists the scale", player_help()),
                      Takes::any_number},
                     {"--games",
                      fmt::format("Games for each; even (default {})", default_rating_games)},
                     seed_parameter(),
                     threads_parameter()},
      .run = rate_players};
}

}  // namespace c4::cli
