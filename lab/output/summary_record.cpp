#include "lab/output/summary_record.hpp"

#include "lab/output/caveats.hpp"
#include "lab/output/report/report.hpp"
#include "lab/output/summary_text.hpp"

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

Json seed_record(const SeedState& seed, bool is_a_pair) {
  Json arms = Json::object();
  for (const ArmSummary& arm : seed.stages.back().arms) {
    arms[arm.name] = measures_of(arm);
    if (arm.diagnosis->rating) {
      arms[arm.name]["rating"] = arm.diagnosis->rating->estimate;
    }
  }
  return {{"folder", seed.folder.empty() ? "." : seed.folder.string()},
          {"seed", seed.seed},
          {"status", run_status_names.of(seed.status)},
          {"comparison", is_a_pair && !seed.matches.empty() ? record(seed.matches.back()) : Json()},
          {"arms", arms}};
}

void add_experiment(RecordWriter& io, const Summary& summary) {
  Json& json = io.json;
  json.update({{"verdict", verdict_of(summary)},
               {"share_used", summary.share_used},
               {"running_jobs", Json::array()}});
  io.derived("changes", summary.changes());
  io.derived("comparisons", summary.comparisons);
  for (const ArmOverSeeds& arm : summary.arms) {
    json["means"][arm.name] = means_record(arm);
  }
  for (const SeedState& seed : summary.seeds) {
    json["seeds"].push_back(seed_record(seed, summary.arms.size() == 2));
    for (const ArmSummary& job : seed.arms) {
      if (job.status == RunStatus::running) {
        json["running_jobs"].push_back(
            {{"folder", job.folder().string()}, {"share_used", job.share_used}});
      }
    }
  }
  if (const std::vector<ArmSummary> arms = summary.first_arms(); summary.seeds.size() == 1) {
    json["comparison"] = Json(json["seeds"][0]["comparison"]);
    io.by_name("arms", arms);
    io.derived("id", arms.empty() ? "" : arms.front().id);
    io.derived("checkpoint", arms.empty() ? std::nullopt : arms.front().checkpoint);
  }
}

}  // namespace

Json record(const Summary& summary, int first_column) {
  const Config& config = summary.plan.base;
  RecordWriter io{{{"format_version", run_format_version},
                   {"kind", run_kind_names.of(summary.plan.kind)},
                   {"name", config.name},
                   {"status", nullptr},
                   {"budget", config.budget.describe()},
                   {"verdict_text", headline_of(summary)},
                   {"findings", findings_of(summary)},
                   {"caveats", caveats_of(summary)}},
                  first_column};
  if (summary.plan.kind == RunKind::experiment) {
    add_experiment(io, summary);
  } else if (const std::vector<ArmSummary> arms = summary.first_arms(); !arms.empty()) {
    io.maybe("arm", config.as_arm);
    fields(io, arms.front());
  }
  state_fields(io, summary);
  io.derived("warnings", summary.warnings());
  if (summary.status == RunStatus::running) {
    io.derived("seconds_left", summary.seconds_left);
  }
  return io.json;
}

Json metric_rows(const fs::path& folder, int first_column) {
  const Summary summary = read_status(folder);
  Json all = Json::array();
  for (const SeedState& seed : summary.seeds) {
    const auto add = [&](const Json& arm, const Json& row) {
      const Json place =
          summary.plan.is_study() ? Json{{"arm", arm}, {"seed", seed.seed}} : Json{{"arm", arm}};
      Json& added = all.emplace_back(joined(place, row));
      if (row["event"] == "diagnosis") {
        added["top_column"] = row.value("top_column", 1) - 1 + first_column;
      }
    };
    for (const NamedMatch& match : seed.matches) {
      add(nullptr, joined({{"event", "comparison"}}, record(match)));
    }
    for (const ArmSummary& arm : seed.arms) {
      std::ranges::for_each(logged_rows(folder / arm.folder()), std::bind_front(add, arm.name));
    }
  }
  return all;
}

Renderers renderers() {
  return {[](const Summary& summary) { return json_text(record(summary), 2); }, report_page};
}

}  // namespace c4
