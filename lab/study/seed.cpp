#include "lab/study/seed.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/input_error.hpp"
#include "lab/run/summary.hpp"
#include "lab/store/metrics_log.hpp"
#include "lab/store/milestones.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/study/stages.hpp"

namespace c4 {
namespace {

/// What tells a match from one between these arms at another time. `arms` has what each had spent.
template <class Arms>
std::string match_key(const ArmPair& pair, const Arms& arms, int games) {
  const Spent a = from_record<Spent>(arms.at(pair.a));
  const Spent b = from_record<Spent>(arms.at(pair.b));
  return fmt::format("{} {} {} {} {} {} {}", pair.a, a.games, a.cpu_seconds, pair.b, b.games,
                     b.cpu_seconds, games);
}

/// By key. Paired arms play their own, and the study plays the rest.
std::map<std::string, Json> played_matches(const std::filesystem::path& seed_place,
                                           const Json& latest) {
  std::vector<Json> all = match_rows(seed_place);
  all.push_back(latest);
  try {
    Json stored = read_json_object(seed_place / matches_file_name);
    all.insert(all.end(), stored["matches"].begin(), stored["matches"].end());
    all.insert(all.end(), stored["earlier"].begin(), stored["earlier"].end());
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // They are played again.
  }
  std::map<std::string, Json> matches;
  for (const Json& match : all) {
    if (match.contains("arms")) {
      matches[match_key({match.at("a"), match.at("b")}, match["arms"], match.at("games"))] = match;
    }
  }
  return matches;
}

/// An arm's own job plays these, and may know the arm by its trainer's name.
void add_outside_match(Standing& standing, const ArmPair& pair) {
  if (standing.arms.contains(pair.a)) {
    for (const Json& match :
         standing.arms[pair.a].at("diagnosis").value("against", Json::array())) {
      if (match.at("b") == pair.b) {
        standing.matches[pair] = joined(match, {{"a", pair.a}});
      }
    }
  }
}

bool has_both(const Standing& standing, const ArmPair& pair) {
  return standing.arms.contains(pair.a) && standing.arms.contains(pair.b);
}

/// Returns whether the last stage has all its matches.
bool add_stages(SeedState& state, const Plan& study, const std::filesystem::path& place) {
  state.stages.resize(stage_ends(study.base).size());
  for (const auto& [name, config] : study.arms) {
    const std::vector<Json> moments =
        state.arms.contains(name) ? arm_at_stage_ends(state.arms[name], place / name, config)
                                  : std::vector<Json>();
    for (std::size_t stage = 0; stage < moments.size(); ++stage) {
      if (!moments[stage].is_null()) {
        state.stages[stage].arms[name] = moments[stage];
      }
    }
  }
  const std::map<std::string, Json> played = played_matches(place, state.comparison);
  const std::vector<ArmPair> pairs = compared_arms(study.arms);
  const std::vector<ArmPair> outside = outside_pairs(study);
  for (Standing& standing : state.stages) {
    for (const ArmPair& pair : pairs) {
      const std::string key =
          has_both(standing, pair) ? match_key(pair, standing.arms, study.base.compare_games) : "";
      if (played.contains(key)) {
        standing.matches[pair] = played.at(key);
      }
    }
    for (const ArmPair& pair : outside) {
      add_outside_match(standing, pair);
    }
  }
  return state.stages.back().matches.size() == pairs.size() + outside.size();
}

/// Null if its file has been deleted or damaged.
std::unique_ptr<Player> champion_of(const Json& arm, const std::filesystem::path& arm_folder,
                                    bool is_last) {
  const Spent spent = from_record<Spent>(arm);
  const std::filesystem::path file =
      is_last ? arm_folder / model_file_name
              : milestone_file(arm_folder, spent.games, spent.train_seconds);
  const std::optional<Model> model = whole_model(file);
  return model ? make_model_player(*model) : nullptr;
}

/// The status of its jobs that most needs saying.
Json overall_status(const std::vector<Json>& statuses, bool has_all_matches) {
  for (const RunStatus status : {RunStatus::running, RunStatus::failed, RunStatus::interrupted,
                                 RunStatus::stopped, RunStatus::waiting}) {
    if (std::ranges::count(statuses, Json(run_status_names.of(status))) > 0) {
      return run_status_names.of(status);
    }
  }
  return run_status_names.of(has_all_matches ? RunStatus::finished : RunStatus::waiting);
}

}  // namespace

SeedState read_seed(const Plan& study, const std::filesystem::path& folder, int seed) {
  SeedState state;
  std::vector<Json> statuses;
  for (const Job job : jobs_of_seed(study, seed)) {
    Json status = job_status(study, folder, job);
    statuses.push_back(status["status"]);
    if (has_status(status, RunStatus::running)) {
      state.running_jobs.push_back(
          {{"folder", job_folder(study, job).string()},
           {"share_used", mean_share_used(status, job_plan(study, job).base.budget)}});
    }
    const std::string owner = job.arm ? study.arms[*job.arm].name : "";
    for (const std::string& warning : warnings_besides_caveats(status)) {
      state.warnings.push_back({.arm = owner, .text = said_by(study, job, warning)});
    }
    if (status.contains("error")) {
      state.warnings.push_back(
          {.arm = owner, .text = said_by(study, job, status["error"]), .is_failure = true});
    }
    const Json arms = arms_of(status);
    for (const auto& [name, arm] : arms.items()) {
      state.arms[job.arm ? owner : name] = joined(arm, {{"status", status["status"]}});
    }
    if (!job.arm) {
      state.comparison = status["comparison"];
    }
  }
  state.status = overall_status(statuses, add_stages(state, study, seed_folder(folder, seed)));
  return state;
}

void play_due_matches(const Plan& study, const std::filesystem::path& folder, int seed,
                      Workers& workers) {
  SeedState state = read_seed(study, folder, seed);
  const std::filesystem::path place = seed_folder(folder, seed);
  const std::vector<ArmPair> pairs = compared_arms(study.arms);
  const MatchSettings settings{.games = study.base.compare_games, .seed = study.base.seed + seed};
  Json stored{{"matches", Json::array()}, {"earlier", Json::array()}};
  bool has_played = false;
  for (Standing& standing : state.stages) {
    const bool is_last = &standing == &state.stages.back();
    for (const ArmPair& pair : pairs) {
      if (!has_both(standing, pair) || standing.matches.contains(pair)) {
        continue;
      }
      const Json& arm_a = standing.arms[pair.a];
      const Json& arm_b = standing.arms[pair.b];
      const auto a = champion_of(arm_a, place / pair.a, is_last);
      const auto b = champion_of(arm_b, place / pair.b, is_last);
      if (a && b) {
        standing.matches[pair] = joined(
            joined({{"a", pair.a}, {"b", pair.b}}, record(play_match(*a, *b, settings, workers))),
            {{"arms",
              {{pair.a, record(from_record<Spent>(arm_a))},
               {pair.b, record(from_record<Spent>(arm_b))}}}});
        has_played = true;
      }
    }
    for (const auto& [pair, match] : standing.matches) {
      stored[is_last ? "matches" : "earlier"].push_back(match);
    }
  }
  if (has_played) {
    replace_file(place / matches_file_name, json_text(stored));
  }
}

}  // namespace c4
