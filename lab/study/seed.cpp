#include "lab/study/seed.hpp"

#include "arena/players/players.hpp"
#include "lab/output/records.hpp"
#include "lab/store/metrics_log.hpp"
#include "lab/store/milestones.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

/// What tells a match from one between these arms at another time.
using MatchKey = std::tuple<ArmPair, std::uint64_t, double, std::uint64_t, double, std::uint64_t>;

/// Empty unless both are among the `arms`, which have what each had spent.
std::optional<MatchKey> match_key(const ArmPair& pair, const auto& arms, std::uint64_t games) {
  const auto* a = find_named(arms, pair.a);
  const auto* b = find_named(arms, pair.b);
  if (a == nullptr || b == nullptr) {
    return std::nullopt;
  }
  return MatchKey(pair, a->spent.games, a->spent.cpu_seconds, b->spent.games, b->spent.cpu_seconds,
                  games);
}

/// The contents of matches.json.
struct StoredMatches {
  std::vector<NamedMatch> last;
  std::vector<NamedMatch> earlier;
};

void fields(auto& io, Is<StoredMatches> auto& stored) {
  io.required("matches", stored.last);
  io.maybe("earlier", stored.earlier);
}

/// Paired arms play their own, and the study plays the rest.
std::map<MatchKey, NamedMatch> played_matches(const fs::path& seed_place,
                                              const std::optional<NamedMatch>& latest) {
  std::vector<NamedMatch> all = match_rows(seed_place);
  all.push_back(latest.value_or(NamedMatch()));
  try {
    const auto [last, earlier] =
        from_record<StoredMatches>(read_json_object(seed_place / matches_file_name));
    append(all, last);
    append(all, earlier);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // They are played again.
  }
  std::map<MatchKey, NamedMatch> matches;
  for (const NamedMatch& match : all) {
    if (const auto key = match_key(match.pair, match.arms, match.result.all.games())) {
      matches[*key] = match;
    }
  }
  return matches;
}

void add_stages(SeedState& state, const Plan& study, const fs::path& place) {
  state.stages.resize(stage_ends(study.base).size());
  for (const auto& [name, config] : study.arms) {
    if (const ArmSummary* now = find_named(state.arms, name)) {
      auto moments = arm_at_stage_ends(*now, place / name, config);
      moments.push_back(state.jobs.at(name).status == RunStatus::finished ? std::optional(*now)
                                                                          : std::nullopt);
      for (std::size_t stage = 0; stage < moments.size(); ++stage) {
        if (moments[stage]) {
          state.stages[stage].arms.push_back(*moments[stage]);
        }
      }
    }
  }
}

void add_matches(Standing& standing, const Plan& study, std::span<const ArmPair> pairs,
                 const std::map<MatchKey, NamedMatch>& played) {
  for (const ArmPair& pair : pairs) {
    if (const auto key = match_key(pair, standing.arms, study.base.compare_games);
        key && played.contains(*key)) {
      standing.matches[pair] = played.at(*key);
    }
  }
  // An arm's own job plays the other players, and may know the arm by its trainer's name.
  for (const ArmSummary& arm : standing.arms) {
    const auto& wanted = find_named(study.arms, arm.name)->config.against;
    for (NamedMatch match : arm.diagnosis->against) {
      match.pair.a = arm.name;
      if (contains(wanted, match.pair.b) && !has_arm(study.arms, match.pair.b)) {
        standing.matches[match.pair] = match;
      }
    }
  }
}

/// Null if its file has been deleted or damaged.
std::unique_ptr<Player> champion_of(const ArmSummary& arm, const fs::path& seed_place,
                                    bool is_last) {
  const fs::path folder = seed_place / arm.name;
  const std::optional<Model> model =
      whole_model(is_last ? folder / model_file_name
                          : milestone_file(folder, arm.spent.games, arm.spent.train_seconds));
  return model ? make_model_player(*model) : nullptr;
}

/// The status of its jobs that most needs saying.
RunStatus overall_status(const std::set<RunStatus>& statuses, bool has_all_matches) {
  using enum RunStatus;
  for (const RunStatus status : {running, failed, interrupted, stopped, waiting}) {
    if (statuses.contains(status)) {
      return status;
    }
  }
  return has_all_matches ? finished : waiting;
}

void add_job(SeedState& state, const Plan& study, Job job, const Summary& summary) {
  const std::string folder = job_folder(study, job).string();
  if (summary.status == RunStatus::running) {
    state.running_jobs.emplace_back(folder,
                                    summary.mean_share_used(job_plan(study, job).base.budget));
  }
  const std::string owner = job.arm ? study.arms[*job.arm].name : "";
  for (const std::string& warning : summary.warnings) {
    state.warnings.push_back({.arm = owner, .text = attributed(folder, warning)});
  }
  if (!summary.error.empty()) {
    state.warnings.push_back(
        {.arm = owner, .text = attributed(folder, summary.error), .is_failure = true});
  }
  for (const ArmSummary& arm : summary.arms) {
    state.arms.emplace_back(arm).name = job.arm ? owner : arm.name;
    state.jobs[state.arms.back().name] = summary;
  }
  if (!job.arm) {
    state.match = summary.match;
  }
}

}  // namespace

SeedState read_seed(const Plan& study, const fs::path& folder, int seed) {
  SeedState state{.seed = study.base.seed + seed};
  std::set<RunStatus> statuses;
  for (const Job job : jobs_of_seed(study, seed)) {
    const Summary summary = job_status(study, folder, job);
    statuses.insert(summary.status);
    add_job(state, study, job, summary);
  }
  add_stages(state, study, seed_folder(folder, seed));
  const auto played = played_matches(seed_folder(folder, seed), state.match);
  const std::vector<ArmPair> pairs = compared_arms(study.arms);
  for (Standing& standing : state.stages) {
    add_matches(standing, study, pairs, played);
  }
  state.status = overall_status(
      statuses, state.stages.back().matches.size() == pairs.size() + outside_pairs(study).size());
  return state;
}

void play_due_matches(const Plan& study, const fs::path& folder, int seed, Workers& workers) {
  SeedState state = read_seed(study, folder, seed);
  const fs::path place = seed_folder(folder, seed);
  const std::vector<ArmPair> pairs = compared_arms(study.arms);
  const MatchSettings settings{.games = study.base.compare_games, .seed = state.seed};
  StoredMatches stored;
  bool has_played = false;
  for (Standing& standing : state.stages) {
    const bool is_last = &standing == &state.stages.back();
    for (const ArmPair& pair : pairs) {
      const ArmSummary* arm_a = find_named(standing.arms, pair.a);
      const ArmSummary* arm_b = find_named(standing.arms, pair.b);
      if (arm_a == nullptr || arm_b == nullptr || standing.matches.contains(pair)) {
        continue;
      }
      const auto a = champion_of(*arm_a, place, is_last);
      const auto b = champion_of(*arm_b, place, is_last);
      if (a && b) {
        standing.matches[pair] = {pair,
                                  play_match(*a, *b, settings, workers),
                                  {{pair.a, arm_a->spent}, {pair.b, arm_b->spent}}};
        has_played = true;
      }
    }
    for (const auto& [pair, match] : standing.matches) {
      (is_last ? stored.last : stored.earlier).push_back(match);
    }
  }
  if (has_played) {
    replace_file(place / matches_file_name,
                 json_text(joined({{"matches", {}}, {"earlier", Json::array()}}, record(stored))));
  }
}

}  // namespace c4
