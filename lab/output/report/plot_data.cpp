#include <algorithm>

#include "arena/ratings/scale.hpp"
#include "lab/output/report/champions.hpp"
#include "lab/output/report/parts.hpp"
#include "lab/store/upgrade.hpp"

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

std::set<std::string> logged_by_the_trainer(const fs::path& folder) {
  const Json usual = joined(record(Spent()), {{"event", {}}, {"loss", {}}});
  std::set<std::string> keys;
  for (const Json& row : logged_rows(folder, most_rows)) {
    for (const auto& [key, value] : row.items()) {
      if (row.at("event") == "training" && !usual.contains(key)) {
        keys.insert(key);
      }
    }
  }
  return keys;
}

Json arm_entry(const ArmSummary& arm, const SeedState& seed, const fs::path& folder) {
  const TrainerKind& trainer = trainer_named(arm.trainer);
  Json entry{{"name", arm.name},
             {"looks_ahead", arm.looks_ahead()},
             {"is_on_gpu", arm.is_on_gpu()},
             {"plots", Json::array()},
             {"seeds", Json::array()}};
  for (const auto& [key, title, note] : trainer.plots) {
    if (!key.empty()) {
      entry["plots"].push_back({{"key", key}, {"title", title}, {"note", note}});
      continue;
    }
    for (const std::string& own : logged_by_the_trainer(folder)) {
      entry["plots"].push_back({{"key", own}, {"title", own}, {"note", note}});
    }
  }
  const ChampionTable champions = champion_table(seed.diagnoses.at(arm.name));
  entry["champions"] = {{"rows", champions.rows}, {"note", champions.note}};
  if (!trainer.file.empty()) {
    entry[trainer.file] = read_json_object(folder / own_file_name(trainer));
    upgrade_lineage(entry[trainer.file]);
  }
  return entry;
}

/// In a study each has its `share` of the budget, by which the seeds are lined up, and the
/// diagnoses are those that the stages' comparisons rest on.
Json rows_of_job(const Plan& plan, const ArmPlan& arm, const SeedState& seed,
                 const fs::path& folder, std::size_t most) {
  Json rows = Json::array();
  for (const Json& row : logged_rows(folder, most)) {
    if (!plan.is_study()) {
      rows.push_back(plotted_part(row));
    } else if (row.at("event") != "diagnosis") {
      const double share = arm.config.own_budget().share_used(from_record<Spent>(row));
      rows.push_back(joined(plotted_part(row), {{"share", std::min(1.0, share)}}));
    }
  }
  for (const Standing& standing : seed.stages) {
    if (const ArmSummary* then = find_named(standing.arms, arm.name);
        then != nullptr && plan.is_study()) {
      rows.push_back(joined(plotted_part(record(DiagnosisRow{then->spent, *then->diagnosis})),
                            {{"event", "diagnosis"}, {"share", standing.share}}));
    }
  }
  return rows;
}

Json arm_entries(const fs::path& folder, const Summary& status) {
  const Plan& plan = status.plan;
  const auto seeds = std::min(status.seeds.size(), most_study_curves / plan.arms.size());
  const auto most =
      std::clamp<std::size_t>(most_study_rows / seeds / plan.arms.size(), 32, most_rows);
  Json entries = Json::array();
  for (const ArmPlan& arm : plan.arms) {
    for (bool is_first = true; const SeedState& seed : std::span(status.seeds).first(seeds)) {
      const ArmSummary* now = find_named(seed.arms, arm.name);
      if (now == nullptr || now->trainer.empty()) {
        continue;
      }
      if (std::exchange(is_first, false)) {
        entries.push_back(
            joined(arm_entry(*now, seed, folder / now->folder()),
                   plan.is_study() ? Json{{"first_seed", seed.seed}} : Json::object()));
      }
      entries.back()["seeds"].push_back(rows_of_job(plan, arm, seed, folder / now->folder(), most));
    }
  }
  return entries;
}

}  // namespace

Json plot_data(const fs::path& folder, const Summary& status, const std::string& name) {
  Json data{{"name", name},
            {"config", read_file(folder / config_file_name, 1U << 20U)},
            {"changes", record(status.changes())},
            {"matches", Json::array()},
            {"arms", arm_entries(folder, status)}};
  if (status.plan.is_study()) {
    data["study"] = study_results(status);
  } else if (const NamedMatch* latest = status.only_match()) {
    // The headline is about whoever leads.
    for (NamedMatch match : status.seeds.front().matches) {
      if (latest->result.elo.estimate < 0) {
        std::swap(match.pair.a, match.pair.b);
        std::swap(match.result.all.wins, match.result.all.losses);
        match.result.elo = match.result.elo.turned();
      }
      data["matches"].push_back(record(match));
    }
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
