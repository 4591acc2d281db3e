#include "lab/study/seed.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/input_error.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/summary.hpp"

namespace c4 {
namespace {

/// What tells a match from one between these arms at another time.
Json spent_by(const SeedState& state, const ArmPair& pair) {
  return {{pair.a, record(spent_from(state.arms.at(pair.a)))},
          {pair.b, record(spent_from(state.arms.at(pair.b)))}};
}

Json stored_matches(const std::filesystem::path& seed_place) {
  try {
    return read_json_object(seed_place / matches_file_name)["matches"];
  } catch (const InputError&) {
    return {};  // they are played again
  }
}

/// An arm's own job plays these, and may know the arm by its trainer's name.
void add_outside_match(SeedState& state, const ArmPair& pair) {
  if (state.has_finished(pair.a)) {
    for (const Json& match : state.arms[pair.a].at("diagnosis").value("against", Json::array())) {
      if (match.at("b") == pair.b) {
        state.matches.push_back(joined(match, {{"a", pair.a}}));
      }
    }
  }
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

bool SeedState::has_finished(const std::string& arm) const {
  return arms.contains(arm) && has_status(arms[arm], RunStatus::finished);
}

SeedState read_seed(const Plan& study, const std::filesystem::path& folder, int seed) {
  SeedState state;
  std::vector<Json> statuses;
  for (const Job job : jobs_of_seed(study, seed)) {
    Json status = job_status(study, folder, job);
    statuses.push_back(status["status"]);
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
    state.comparison = status["comparison"];
  }
  const Json stored = study.is_paired() ? Json::array({state.comparison})
                                        : stored_matches(seed_folder(folder, seed));
  const std::vector<ArmPair> pairs = compared_arms(study.arms);
  for (const ArmPair& pair : pairs) {
    const Json* match = find_match(stored, pair);
    if (match != nullptr && state.has_finished(pair.a) && state.has_finished(pair.b) &&
        (study.is_paired() || (match->value("arms", Json()) == spent_by(state, pair) &&
                               match->value("games", Json()) == study.base.compare_games))) {
      state.matches.push_back(*match);
    }
  }
  const std::vector<ArmPair> outside = outside_pairs(study);
  for (const ArmPair& pair : outside) {
    add_outside_match(state, pair);
  }
  state.status = overall_status(statuses, state.matches.size() == pairs.size() + outside.size());
  return state;
}

void play_due_matches(const Plan& study, const std::filesystem::path& folder, int seed,
                      Workers& workers) {
  SeedState state = read_seed(study, folder, seed);
  const std::filesystem::path place = seed_folder(folder, seed);
  const auto player = [&](const std::string& arm) {
    return make_model_player(load_model(place / arm / model_file_name));
  };
  const std::size_t known = state.matches.size();
  for (const ArmPair& pair : compared_arms(study.arms)) {
    if (state.has_finished(pair.a) && state.has_finished(pair.b) &&
        find_match(state.matches, pair) == nullptr) {
      const MatchResult match =
          play_match(*player(pair.a), *player(pair.b),
                     {.games = study.base.compare_games, .seed = study.base.seed + seed}, workers);
      state.matches.push_back(joined(joined({{"a", pair.a}, {"b", pair.b}}, record(match)),
                                     {{"arms", spent_by(state, pair)}}));
    }
  }
  if (state.matches.size() > known) {
    replace_file(place / matches_file_name, json_text({{"matches", state.matches}}));
  }
}

}  // namespace c4
