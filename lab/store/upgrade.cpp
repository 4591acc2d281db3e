#include "lab/store/upgrade.hpp"

#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"

namespace c4 {
namespace {

std::string config_text(const fs::path& folder) {
  return fs::exists(folder / config_file_name) ? read_file(folder / config_file_name, 1U << 20U)
                                               : "";
}

/// The first release said so only in the arm's summary.
bool is_one_of_a_pair(const fs::path& folder) {
  const std::string config = config_text(folder);
  return config.starts_with("# This arm alone") ||
         (config.find("as_arm:") == std::string::npos && summary_if_whole(folder).contains("arm"));
}

/// Of a pair's changes on resume, those that concern this arm, without `arms.NAME.` in front.
Json changes_of(const std::string& arm, const Json& changes) {
  std::vector<NotedChange> own;
  for (NotedChange& change : from_record<std::vector<NotedChange>>(changes)) {
    if (const Setting changed{change.key}; arm_of(changed).empty() || arm_of(changed) == arm) {
      change.key = own_key(changed);
      std::erase_if(change.arms, [&](const ArmSpent& each) { return each.name != arm; });
      own.push_back(change);
    }
  }
  return record(own);
}

/// After a sweep, the open end of an interval stood at the estimate.
void open_ends(Json& json) {
  for (const char* end : {"elo_low", "elo_high"}) {
    if (json.contains("elo") && json.contains(end) && json[end] == json["elo"]) {
      json[end] = nullptr;
    }
  }
  if (json.is_structured()) {
    std::ranges::for_each(json, open_ends);
  }
}

/// The first release's genetic trainer had no traits and no ancestry, and a part of its state stood
/// beside the arm's.
void upgrade_family(Json& arm) {
  Json& trainer = arm.at("trainer");
  for (const char* key : {"diverged_members", "recent_generations"}) {
    if (arm.contains(key)) {
      trainer[key] = arm[key];
    }
  }
  if (trainer.contains("lineages") && !trainer.contains("ancestry")) {
    std::map<std::uint64_t, Json> living;  // their lines begin with themselves
    for (const Json& row : trainer["lineages"]) {
      living[row.at(0)] = {{"id", row.at(0)},
                           {"parent", row.at(1)},
                           {"born", row.at(2)},
                           {"depth", 0},
                           {"games", 0},
                           {"forebear", nullptr},
                           {"rate_factor", row.size() > 3 ? row[3] : Json(1.0)},
                           {"momentum_factor", row.size() > 4 ? row[4] : Json(1.0)}};
    }
    trainer["ancestry"] = mapped(living, [](const auto& member) { return member.second; });
  }
  if (trainer.contains("lineages")) {
    trainer.emplace("winner", nullptr);
    trainer.emplace("pace", Json::array());
  }
}

}  // namespace

void upgrade_summary(Json& summary, const fs::path& folder) {
  if (summary.at("format_version") != 1) {
    return;
  }
  // One of a pair of arms left its changes, checkpoint and warnings to the pair's summary.
  const std::string arm = summary.value("arm", "");
  const Json whole = arm.empty() ? summary : summary_if_whole(fs::canonical(folder).parent_path());
  if (!arm.empty()) {
    summary["changes"] =
        changes_of(arm, whole.contains("changes") ? whole["changes"] : Json::array());
    summary["checkpoint"] = nullptr;
  }
  // The warnings repeated the caveats. The first release had only one, and only among the warnings.
  auto warnings = whole.contains("warnings") ? whole["warnings"].get<std::vector<std::string>>()
                                             : std::vector<std::string>();
  std::erase_if(warnings, [&](const std::string& warning) {
    return contains(whole.value("caveats", Json::array()), Json(warning)) ||
           !warning.starts_with(arm) ||
           warning.find("has collapsed into one column") != std::string::npos;
  });
  summary["warnings"] = warnings;
  open_ends(summary);
  summary.emplace("id", "");
  summary.emplace("changes", Json::array());
  summary.emplace("means", summary.value("arms", Json::object()));  // only its names are read
  if (summary.contains("diagnosis") && summary["diagnosis"].is_object()) {
    const ArmSummary own{.learner = summary.value("learner", "")};
    summary["diagnosis"]["looks_ahead"] = own.looks_ahead();
  }
}

void upgrade_config(ConfigSource& config, const fs::path& folder) {
  if (is_one_of_a_pair(folder)) {
    config.settings.push_back({.key = "as_arm", .values = {fs::canonical(folder).filename()}});
  }
}

void upgrade_row(Json& row, std::string_view cycle) {
  open_ends(row);
  // The first release left the number of generations out of a diagnosis.
  if (row["event"] == "diagnosis" && !cycle.empty() && !row.contains("generations")) {
    if (const Json last = Json::parse(cycle, nullptr, false); last.contains("generation")) {
      row["generations"] = last["generation"];
    }
  }
}

void upgrade_diagnoses(std::vector<DiagnosisRow>& rows) {
  const auto moment = [](const DiagnosisRow& row) {
    return std::pair(row.spent.games, row.spent.steps);
  };
  rows.erase(std::ranges::unique(rows, {}, moment).begin(), rows.end());
}

void upgrade_lineage(Json& lineage) {
  if (!lineage.contains("generations")) {
    return;
  }
  lineage.emplace("ancestry", Json::array());
  // The first release culled the last of each ranking, and did not mark them.
  for (Json& generation : lineage.at("generations")) {
    for (auto left = std::ssize(generation.at("ranking")); Json& placing : generation["ranking"]) {
      placing.emplace("culled", left-- <= generation.at("culled"));
    }
  }
}

fs::path shared_checkpoints_of(const fs::path& job_folder) {
  return is_one_of_a_pair(job_folder) || config_text(job_folder).empty()
             ? fs::weakly_canonical(job_folder).parent_path() / checkpoints_folder_name
             : fs::path();
}

bool upgrade_checkpoint(SavedState& state, const std::string& arm) {
  Json& fields = state.fields;
  open_ends(fields.at("latest"));
  const Plan plan = read_plan(fields.at("config"), "the checkpoint's config");
  const auto own = plan.kind == RunKind::train ? plan.arms.begin()
                                               : std::ranges::find(plan.arms, arm, &ArmPlan::name);
  if (own == plan.arms.end()) {
    return false;
  }
  SavedState part = state.take_part("arms/" + own->name);
  upgrade_family(part.fields);
  part.fields.emplace("fall_began", record(Spent()));
  const JobId job{.arm = static_cast<std::size_t>(own - plan.arms.begin())};
  state = {
      .fields = {{"config", config_yaml(job_config(plan, job))},
                 {"id", fields.value("id", "")},
                 {"comparisons", fields.at("comparisons")},
                 {"diagnosis",
                  fields.at("latest").value("diagnoses", Json::object()).value(own->name, Json())},
                 {"changes", changes_of(own->name, fields.at("changes"))}}};
  state.put("arms/" + own->name, std::move(part));
  return true;
}

void upgrade_matches(std::vector<Json>& logged, const fs::path& seed_folder) try {
  const Json stored = read_json_object(seed_folder / matches_file_name);
  for (const char* key : {"earlier", "matches"}) {
    for (const Json& match :
         stored.contains(key) && !stored.contains("format_version") ? stored[key] : Json::array()) {
      const auto is_it = [&](Json& row) {
        return SortedJson(row["arms"]) == SortedJson(match["arms"]);
      };
      // One with no `arms` is against another player.
      if (match.contains("arms") && std::ranges::none_of(logged, is_it)) {
        open_ends(logged.emplace_back(match));
      }
    }
  }
} catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
  // They are played again.
}

Config as_begun(Config job, const fs::path& job_folder) {
  const std::uint64_t own = Rng(job.seed).stream(job.as_arm.value_or("")).next() % largest_seed;
  if (config_text(job_folder).find(fmt::format("seed: {}\n", own)) != std::string::npos) {
    job.seed = own;
    job.name = std::exchange(job.as_arm, {}).value_or(job.name);
  }
  return job;
}

}  // namespace c4
