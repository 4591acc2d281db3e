#include "lab/output/summary_record.hpp"

#include "lab/output/summary_text.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

/// What an arm spent, and how its champion plays. All are numbers, so that seeds have a mean.
Json measures_of(const ArmSummary& arm) {
  Json measures = record(arm.spent);
  for (const std::string_view noun : cycle_nouns()) {
    measures[plural(noun)] = arm.count_of(noun);
  }
  const ArmDiagnosis& diagnosis = *arm.diagnosis;
  measures.update({{"beats_random", diagnosis.against_random.win_share()},
                   {"takes", diagnosis.habits.takes},
                   {"blocks", diagnosis.habits.blocks},
                   {"top_column_share", diagnosis.habits.top_column_share()},
                   {"mistakes", diagnosis.mistake_rate()},
                   {"collapsed", diagnosis.habits.is_collapsed() ? 1 : 0},
                   {"looks_ahead", arm.looks_ahead() ? 1 : 0}});
  return measures;
}

Json means_record(const ArmOverSeeds& arm) {
  Json means{{"seeds", arm.seeds.size()}, {"share", arm.share}};
  for (const ArmSummary& seed : arm.seeds) {
    for (const Json measures = measures_of(seed); const auto& [key, value] : measures.items()) {
      means[key] = means.value(key, 0.0) + value.get<double>();
    }
  }
  std::for_each(std::next(means.begin(), 2), means.end(),
                [&](Json& sum) { sum = sum.get<double>() / std::ssize(arm.seeds); });
  if (const std::optional<Rating> range = arm.rating_range()) {
    means.update({{"rating", range->estimate},
                  {"lowest_rating", *range->low},
                  {"highest_rating", *range->high}});
  }
  return means;
}

Json seed_record(const SeedState& seed, int number) {
  Json arms = Json::object();
  for (const ArmSummary& arm : seed.stages.back().arms) {
    arms[arm.name] = measures_of(arm);
    if (arm.diagnosis->rating) {
      arms[arm.name]["rating"] = arm.diagnosis->rating->estimate;
    }
  }
  return {{"folder", seed_folder("", number).string()},
          {"seed", seed.seed},
          {"status", run_status_names.of(seed.status)},
          {"comparison", record(seed.match)},
          {"arms", arms}};
}

Json judged_record(const Judged& judged) {
  return joined(joined({{"share", judged.share}, {"seeds", judged.seeds}},
                       judged.elo ? record(*judged.elo) : Json::object()),
                {{"verdict", judged.verdict}});
}

void add_study(Json& json, const Summary& summary) {
  const StudyOutcome& study = *summary.study;
  json["share_used"] = study.share_used;
  for (const StudyComparison& comparison : study.comparisons) {
    json["comparisons"].push_back(record(comparison));
  }
  if (const StudyComparison* only = study.only_comparison()) {
    json["over_seeds"] = joined({{"a", only->pair.a}, {"b", only->pair.b}}, judged_record(*only));
  }
  for (const ArmOverSeeds& arm : study.arms) {
    json["means"][arm.name] = means_record(arm);
  }
  for (const auto& [name, job] : study.seeds.front().jobs) {
    const Json own = job.kind == RunKind::train ? record(job)
                                                : Json{{"status", run_status_names.of(job.status)}};
    json["arms"][name] = joined(own, json["arms"][name]);
  }
  json["running_jobs"] = Json::array();
  for (int number = 0; const SeedState& seed : study.seeds) {
    json["seeds"].push_back(seed_record(seed, number++));
    for (const auto& [folder, share_used] : seed.running_jobs) {
      json["running_jobs"].push_back({{"folder", folder}, {"share_used", share_used}});
    }
  }
}

Summary summary_from(const Json& json) {
  Summary summary{.kind = parse_word(run_kind_names, json.at("kind").get<std::string>()),
                  .name = json.at("name"),
                  .status = parse_word(run_status_names, json.at("status").get<std::string>()),
                  .budget = json.at("budget"),
                  .error = json.value("error", ""),
                  .id = json.value("id", "")};
  if (json.contains("seeds")) {
    summary.study = std::make_shared<StudyOutcome>();
    return summary;
  }
  const RecordReader io{json};
  summary.checkpoint =
      from_record<std::optional<std::string>>(json.value("checkpoint", Json())).value_or("");
  io.maybe("caveats", summary.caveats);
  io.maybe("warnings", summary.warnings);
  for (const std::string& caveat : json.value("caveats", std::vector<std::string>())) {
    std::erase(summary.warnings, caveat);
  }
  io.maybe("changes", summary.changes);
  io.maybe("comparison", summary.match);
  io.by_name("arms", summary.arms);
  if (summary.kind == RunKind::train) {
    summary.is_one_arm = json.contains("arm");
    summary.arms.emplace_back(from_record<ArmSummary>(json)).name =
        json.value("arm", json.value("trainer", ""));
  }
  for (ArmSummary& arm : summary.arms) {
    if (arm.diagnosis) {
      arm.diagnosis->habits.looks_ahead = arm.looks_ahead();
    }
  }
  return summary;
}

}  // namespace

Json record(const StudyComparison& comparison) {
  Json json = joined(
      joined({{"a", comparison.pair.a}, {"b", comparison.pair.b}}, judged_record(comparison)),
      {{"by_seed", Json::array()}, {"curve", Json::array()}});
  for (const auto& [seed, tally, elo] : comparison.by_seed) {
    json["by_seed"].push_back(joined(joined({{"seed", seed}}, record(tally)), {{"elo", elo}}));
  }
  std::ranges::transform(comparison.curve, std::back_inserter(json["curve"]), judged_record);
  return json;
}

Json record(const Summary& summary, int first_column) {
  RecordWriter io{.first_column = first_column};
  io.json = {{"format_version", run_format_version},
             {"kind", run_kind_names.of(summary.kind)},
             {"name", summary.name},
             {"status", run_status_names.of(summary.status)},
             {"budget", summary.budget}};
  const bool is_experiment = summary.kind == RunKind::experiment;
  if (!summary.study) {
    io.json.update(
        {{"id", summary.id},
         {"checkpoint", summary.checkpoint.empty() ? Json() : Json(summary.checkpoint)}});
  }
  // Scripts look for a collapse and the like among the warnings, so the caveats are there too.
  std::vector<std::string> warnings = summary.caveats.value_or(std::vector<std::string>());
  io.derived("caveats", warnings);
  append(warnings, summary.warnings);
  io.maybe("verdict", is_experiment ? verdict_of(summary) : "");
  if (summary.is_one_arm) {
    io.derived("arm", summary.arms.front().name);
  } else {
    io.json.update({{"verdict_text", headline_of(summary)},
                    {"findings", findings_of(summary)},
                    {"warnings", warnings}});
  }
  if (!summary.is_one_arm && !summary.study) {
    io.derived("changes", summary.changes);
  }
  if (is_experiment && !summary.study) {
    io.derived("comparison", summary.match);
  }
  if (is_experiment) {
    io.by_name("arms", summary.arms);
  } else if (!summary.arms.empty()) {
    fields(io, summary.arms.front());
  }
  if (summary.study) {
    add_study(io.json, summary);
  }
  if (summary.is_live) {
    io.derived("seconds_left", summary.seconds_left);
  }
  io.maybe("error", summary.error);
  return io.json;
}

void write_summary(const Summary& summary, const fs::path& folder) {
  replace_file(folder / summary_file_name, json_text(record(summary), 2));
}

std::optional<Summary> read_summary(const fs::path& folder) {
  const fs::path file = folder / summary_file_name;
  const Json json = read_json_object(file);
  if (json.is_null()) {
    return std::nullopt;
  }
  if (!json.contains("format_version")) {
    throw InputError("{} is not a run's summary", shown(file));
  }
  if (json["format_version"] != run_format_version) {
    throw InputError("{} has format version {}, and this c4lab reads version {}; update c4lab",
                     shown(folder), json["format_version"].dump(), run_format_version);
  }
  try {
    return summary_from(json);
  } catch (const std::exception&) {
    throw InputError("{} is damaged; resuming the run writes it again", shown(file));
  }
}

}  // namespace c4
