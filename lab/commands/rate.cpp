#include "lab/commands/matches.hpp"
#include "lab/commands/watcher.hpp"

namespace c4 {
namespace {

Reply scale_reply() {
  Json json{{"scale", scale_version}, {"players", Json::array()}};
  Rows rows{{"Reference player", "Rating", "Give or take", "On the ladder"}};
  for (const Reference& reference : references()) {
    const Rating rating = reference.with_interval();
    json["players"].push_back(
        joined({{"name", reference.name}, {"is_rung", reference.is_rung}}, record(rating)));
    rows.push_back({std::string(reference.name), fmt::format("{:.0f}", rating.estimate),
                    fmt::format("{:.0f}", reference.margin), reference.is_rung ? "yes" : ""});
  }
  return {json, fmt::format("{}This is version {} of the scale. To rate a player, name it.\n",
                            aligned(rows), scale_version)};
}

Reply reply(const RateResult& result) {
  Json json{{"scale", scale_version}, {"players", Json::array()}};
  std::string text;
  for (const auto& [player, found] : result.ratings) {
    const std::string& name = result.players[player];
    json["players"].push_back(
        joined({{"name", name}, {"games", found.second}}, record(found.first)));
    text += fmt::format("{} {}.\n", name, describe(found.first));
  }
  return result.players.empty() ? scale_reply()
                                : measured_reply(result, json, text + scale_note() + '\n');
}

}  // namespace

RateResult rate(const RateRequest& request, Context& context) {
  Workers workers = command_workers(request.threads, context);
  Field field(request.players, context);
  field.examine(workers);
  decltype(RateResult::ratings) ratings;
  const std::size_t measured = std::ranges::count_if(field.specs, std::not_fn(fixed_rating));
  Watcher watcher(context, {"games", measured * request.games, counter(workers),
                            [&] { return reply(RateResult{field.measured(), ratings}); }});
  for (std::size_t i = 0; i < field.names.size(); ++i) {
    const auto keep = [&](const Rating& rating, int games) {
      field.require_a_move(i);  // or the rating would measure nothing
      watcher.keep([&] { ratings[i] = {rating, games}; });
    };
    if (const std::optional<Rating> known = fixed_rating(field.specs[i])) {
      keep(*known, 0);
    } else {
      measure_rating(*field.players[i], request.games, request.seed, workers, keep);
    }
  }
  return {field.measured(), ratings};
}

extern Command rate_command() {
  const auto request = std::make_shared<RateRequest>();
  return {
      .name = "rate",
      .help = "Rate players on one fixed scale, where random is 0",
      .examples = {"rate runs/first/normal runs/first/genetic", "rate best:search=20 --games 400"},
      .parameters = {parameter("PLAYER", request->players,
                               player_help() + ". With none, it lists the scale"),
                     parameter("--games", request->games, "Games for each; even",
                               parse_match_games),
                     seed_parameter(request->seed), threads_parameter(request->threads)},
      .run = [=](Context& context) { return reply(rate(*request, context)); }};
}

}  // namespace c4
