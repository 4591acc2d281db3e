#include <algorithm>

#include "arena/ratings/scale.hpp"
#include "lab/output/records.hpp"
#include "lab/output/report/champions.hpp"
#include "lab/output/report/parts.hpp"
#include "lab/store/metrics_log.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/study/jobs.hpp"
#include "lab/study/outcome.hpp"
#include "lab/study/seed.hpp"

namespace c4 {
namespace {

constexpr std::size_t most_rows = 4096;
/// Over all of a study's arms and seeds, so that its page stays a few megabytes.
constexpr std::size_t most_study_rows = 8192;
constexpr std::size_t most_study_curves = 1024;

/// Most of a diagnosis is in no plot.
Json plotted_part(Json row) {
  for (const char* key : {"moves", "evaluations", "against", "against_first_champion",
                          "against_earlier_champions", "against_random", "rating_text"}) {
    row.erase(key);
  }
  if (row.contains("grade")) {
    const Json earlier = row["against_earlier_self"];
    row["grade"] = {{"of_all", row["grade"]["of_all"]}};
    row["against_earlier_self"] = record(from_record<Elo>(earlier));
  }
  return row;
}

/// Tells a match from the other arm's side, as far as the page shows it.
void turn_around(Json& row) {
  for (const auto& [one, other] :
       {std::pair("a", "b"), {"wins", "losses"}, {"elo_low", "elo_high"}}) {
    std::swap(row[one], row[other]);
  }
  for (const char* key : {"elo", "elo_low", "elo_high"}) {
    row[key] = 0 - row[key].get<double>();
  }
}

Json arm_entry(const ArmSummary& arm, const fs::path& folder) {
  const TrainerKind& trainer = trainers().at(arm.trainer);
  Json entry{{"name", arm.name},
             {"looks_ahead", arm.looks_ahead()},
             {"is_on_gpu", arm.is_on_gpu()},
             {"plots", Json::array()},
             {"seeds", Json::array()}};
  for (const auto& [key, title, note] : trainer.plots) {
    entry["plots"].push_back({{"key", key}, {"title", title}, {"note", note}});
  }
  const ChampionTable champions = champion_table(diagnosis_rows(folder));
  entry["champions"] = {{"rows", champions.rows}, {"note", champions.note}};
  if (!trainer.file.empty()) {
    entry[trainer.file] = read_json_object(folder / own_file_name(trainer));
  }
  return entry;
}

void add_run(Json& data, const fs::path& folder, const Summary& status) {
  const bool is_experiment = status.kind == RunKind::experiment;
  for (const ArmSummary& arm : status.arms) {
    const fs::path place = is_experiment ? folder / arm.name : folder;
    Json rows = sample_metrics(place, most_rows);
    std::ranges::transform(rows, rows.begin(), plotted_part);
    data["arms"].push_back(joined(arm_entry(arm, place), {{"seeds", Json::array({rows})}}));
  }
  Json& matches = data["matches"] =
      is_experiment ? sample_metrics(folder, most_rows) : Json::array();
  // The headline is about whoever leads.
  if (!matches.empty() && matches.back().value("elo", 0.0) < 0) {
    std::ranges::for_each(matches, turn_around);
  }
}

/// Each has its `share` of the budget, by which the seeds are lined up. The diagnoses are those
/// that the stages' comparisons rest on.
Json rows_of_seed(const ArmPlan& arm, const SeedState& state, const fs::path& folder,
                  std::size_t most) {
  Json rows = Json::array();
  for (const Json& row : sample_metrics(folder, most)) {
    if (row.at("event") != "diagnosis") {
      const double share = arm.config.own_budget().share_used(from_record<Spent>(row));
      rows.push_back(joined(plotted_part(row), {{"share", std::min(1.0, share)}}));
    }
  }
  const std::vector<double> ends = stage_ends(arm.config);
  for (std::size_t stage = 0; stage < ends.size(); ++stage) {
    if (const ArmSummary* then = find_named(state.stages[stage].arms, arm.name)) {
      rows.push_back(joined(plotted_part(record(DiagnosisRow{then->spent, *then->diagnosis})),
                            {{"event", "diagnosis"}, {"share", ends[stage]}}));
    }
  }
  return rows;
}

void add_seeds(Json& data, const fs::path& folder, const StudyOutcome& outcome) {
  const Plan study = stored_plan(folder);
  const auto seeds = std::min(outcome.seeds.size(), most_study_curves / study.arms.size());
  const auto most =
      std::clamp<std::size_t>(most_study_rows / seeds / study.arms.size(), 32, most_rows);
  std::vector<Json> arms(study.arms.size());
  for (int seed = 0; std::cmp_less(seed, seeds); ++seed) {
    const SeedState& state = outcome.seeds[seed];
    for (std::size_t i = 0; i < arms.size(); ++i) {
      const ArmPlan& arm = study.arms[i];
      const fs::path place = seed_folder(folder, seed) / arm.name;
      if (const ArmSummary* now = find_named(state.arms, arm.name)) {
        if (arms[i].is_null()) {
          arms[i] = joined(arm_entry(*now, place), {{"first_seed", state.seed}});
        }
        arms[i]["seeds"].push_back(rows_of_seed(arm, state, place, most));
      }
    }
  }
  std::erase(arms, Json());
  data["arms"] = arms;
  if (const auto& jobs = outcome.seeds.front().jobs;
      study.has_pair() && jobs.contains(study.arms[0].name)) {
    data["changes"] = record(jobs.at(study.arms[0].name).changes);
  }
}

}  // namespace

Json plot_data(const fs::path& folder, const Summary& status, const std::string& name) {
  Json data{{"name", name},
            {"config", read_file(folder / config_file_name, 1U << 20U)},
            {"changes", record(status.changes)},
            {"matches", Json::array()},
            {"arms", Json::array()}};
  if (status.study) {
    add_seeds(data, folder, *status.study);
    data["study"] = study_results(status);
  } else {
    add_run(data, folder, status);
  }
  return data;
}

Json landmarks() {
  Json players = Json::array();
  for (const Reference& reference : references()) {
    if (!reference.title.empty()) {
      players.push_back({{"name", reference.title}, {"y", reference.rating}});
    }
  }
  return {{"players", players}, {"collapsed_share", collapsed_share}};
}

}  // namespace c4
