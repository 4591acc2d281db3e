#include "lab/output/records.hpp"

#include "arena/ratings/scale.hpp"
#include "lab/output/findings.hpp"

namespace c4 {
namespace {

Json rate_record(const std::optional<MistakeRate>& rate) {
  if (!rate) {
    return {};
  }
  return {{"rate", rate->rate}, {"low", rate->low}, {"high", rate->high}, {"random", rate->random}};
}

Json mistakes_record(const Mistakes& mistakes) {
  return {{"positions", mistakes.positions},
          {"mistakes", mistakes.made},
          {"possible", mistakes.possible},
          {"of_all", rate_record(mistakes.of_all())},
          {"where_possible", rate_record(mistakes.where_possible())}};
}

}  // namespace

Json record(const Tally& tally) {
  return {{"games", tally.games()},
          {"wins", tally.wins},
          {"draws", tally.draws},
          {"losses", tally.losses}};
}

Json record(const Elo& elo) {
  return {{"elo", elo.estimate}, {"elo_low", elo.low}, {"elo_high", elo.high}};
}

Json record(const Rating& rating) {
  const auto end = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  return {{"rating", rating.estimate},
          {"rating_low", end(rating.low)},
          {"rating_high", end(rating.high)},
          {"rating_text", rating_in_words(rating)}};
}

Json record(const MatchResult& match) {
  return joined(joined(record(match.all), record(match.elo)),
                {{"score", match.all.score()},
                 {"distinct_games", match.distinct_games},
                 {"distinct_pairs", match.distinct_pairs},
                 {"opening_plies", match.opening_plies},
                 {"pairs", match.pairs},
                 {"as_first", record(match.as_first)}});
}

Json record(const Grade& grade) {
  Json json = mistakes_record(grade.total());
  for (std::size_t stage = 0; stage < grade.stages.size(); ++stage) {
    json["stages"][stage_names.words.at(stage)] = mistakes_record(grade.stages.at(stage));
  }
  return json;
}

Json record(const Effort& effort) {
  const auto moves = static_cast<double>(effort.moves);
  return {{"expansions", static_cast<double>(effort.expansions) / moves},
          {"evaluations", static_cast<double>(effort.evaluations) / moves},
          {"milliseconds", 1000 * effort.seconds / moves}};
}

Json record(const Habits& habits) {
  return {{"takes", habits.takes},
          {"blocks", habits.blocks},
          {"column_use", habits.column_use},
          {"top_column", habits.top_column() + 1},
          {"top_column_share", habits.top_column_share()},
          {"collapsed", habits.is_collapsed()},
          {"looks_ahead", habits.looks_ahead}};
}

Json record(const Diagnosis& diagnosis) {
  return joined(
      joined(record(diagnosis.rating), {{"rating_scale", scale_version},
                                        {"beats_random", diagnosis.against_random.win_share()},
                                        {"against_random", record(diagnosis.against_random)}}),
      joined(record(diagnosis.habits), {{"grade", record(diagnosis.grade)}}));
}

Json record(const Spent& spent) {
  return {{"steps", spent.steps},
          {"games", spent.games},
          {"moves", spent.moves},
          {"evaluations", spent.evaluations},
          {"train_seconds", spent.train_seconds},
          {"cpu_seconds", spent.cpu_seconds}};
}

Spent spent_from(const Json& record) {
  return {.steps = record.at("steps"),
          .games = record.at("games"),
          .moves = record.at("moves"),
          .evaluations = record.value("evaluations", std::uint64_t{0}),
          .train_seconds = record.at("train_seconds"),
          .cpu_seconds = record.at("cpu_seconds")};
}

Elo elo_from(const Json& record) {
  return {.estimate = record.at("elo"), .low = record.at("elo_low"), .high = record.at("elo_high")};
}

Habits habits_from(const Json& record) {
  return {.takes = record.at("takes"),
          .blocks = record.at("blocks"),
          .column_use = record.at("column_use")};
}

Rating rating_from(const Json& record) {
  const auto end = [&](const char* key) {
    return record.at(key).is_null() ? std::nullopt : std::optional(record.at(key).get<double>());
  };
  return {.estimate = record.at("rating"), .low = end("rating_low"), .high = end("rating_high")};
}

MatchResult match_from(const Json& record) {
  return {.all = {.wins = record.at("wins"),
                  .draws = record.at("draws"),
                  .losses = record.at("losses")},
          .pairs = record.at("pairs"),
          .distinct_pairs = record.at("distinct_pairs"),
          .elo = elo_from(record)};
}

}  // namespace c4
