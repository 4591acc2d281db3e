#include "lab/experiment/seed.hpp"

#include "arena/players/players.hpp"
#include "lab/store/milestones.hpp"

namespace c4 {
namespace {

/// Whether the two are of one champion, and not of one that a resume has taken back.
bool is_same_moment(const Spent& one, const Spent& other) {
  return one.games == other.games && one.cpu_seconds == other.cpu_seconds;
}

bool is_taken_back(const NamedMatch& match, const SeedState& seed) {
  return std::ranges::any_of(match.arms, [&](const ArmSpent& arm) {
    const auto rows = seed.diagnoses.find(arm.name);
    const ArmSummary* now = find_named(seed.arms, arm.name);
    return now != nullptr && !rows->second.empty() && !is_same_moment(now->spent, arm.spent) &&
           std::ranges::none_of(rows->second, [&](const DiagnosisRow& row) {
             return is_same_moment(row.spent, arm.spent);
           });
  });
}

void add_matches(Standing& standing, const Plan& plan, const SeedState& seed,
                 std::span<const ArmPair> pairs) {
  const bool is_last = &standing == &seed.stages.back();
  for (const NamedMatch& match : seed.matches) {
    const auto stands_here = [&](const ArmSpent& played) {
      const ArmSummary* arm = find_named(standing.arms, played.name);
      return arm != nullptr && is_same_moment(arm->spent, played.spent);
    };
    if (std::ranges::count_if(match.arms, stands_here) == 2 && contains(pairs, match.pair) &&
        (!is_last || std::cmp_equal(match.result.all.games(), plan.base.compare_games))) {
      standing.matches[match.pair] = match;
    }
  }
  // A job plays the other players itself, and may know its arm by another name.
  for (const ArmSummary& arm : standing.arms) {
    for (NamedMatch match : arm.diagnosis->against) {
      match.pair.a = arm.name;
      if (contains(find_named(plan.arms, arm.name)->config.against, match.pair.b) &&
          !plan.has_rival(match.pair.b)) {
        standing.matches[match.pair] = match;
      }
    }
  }
}

/// Null if its file has been deleted or damaged.
std::unique_ptr<Player> champion_of(const ArmSummary& arm, const fs::path& folder, bool is_last) {
  const fs::path file = folder / arm.model;
  const std::optional<Model> model = whole_model(
      is_last ? file
              : milestone_file(file.parent_path(), arm.spent.games, arm.spent.train_seconds));
  return model ? make_model_player(*model) : nullptr;
}

/// The status of its jobs that most needs saying.
RunStatus overall_status(const std::set<RunStatus>& statuses) {
  using enum RunStatus;
  for (const RunStatus status : {running, failed, interrupted, stopped, waiting}) {
    if (statuses.contains(status)) {
      return status;
    }
  }
  return finished;
}

/// The contents of matches.json.
Json matches_by_stage(std::span<const Standing> stages) {
  Json json{{"format_version", run_format_version},
            {"matches", Json::array()},
            {"earlier", Json::array()}};
  for (const Standing& standing : stages) {
    for (const auto& [pair, match] : standing.matches) {
      json[&standing == &stages.back() ? "matches" : "earlier"].push_back(record(match));
    }
  }
  return json;
}

}  // namespace

ArmSummary read_job(const Plan& plan, const fs::path& folder, JobId id) {
  const fs::path inner = job_folder(plan, folder, id);
  const fs::path place = folder / inner;
  // Asked first, or a job that ends in between would seem to have been killed.
  const bool is_live = HeldFolder::is_held(place);
  ArmSummary job;
  try {
    const Json stored = read_summary(place);
    job = stored.is_null() ? job : from_record<ArmSummary>(stored);
  } catch (const std::exception&) {
    job = {{RunStatus::interrupted}};
    job.warnings = {fmt::format("{} is damaged; resuming the run writes it again",
                                (inner / summary_file_name).string())};
  }
  const Budget budget = plan.arms[id.arm].config.own_budget();
  if (job.status == RunStatus::running && is_live) {
    const std::optional<Spent> live = read_progress(place).spent;
    job.spent = live && live->steps > job.spent.steps ? *live : job.spent;
  } else if (job.status == RunStatus::running) {
    job.status = RunStatus::interrupted;
  } else if (job.status == RunStatus::finished &&
             (budget.share_used(job.spent) < 1 || !job.diagnosis ||
              !fs::exists(place / model_file_name))) {
    job.status = RunStatus::waiting;
  }
  job.name = plan.arms[id.arm].name;
  job.share_used = std::min(1.0, budget.share_used(job.spent));
  job.model = inner / model_file_name;
  job.checkpoint =
      job.checkpoint ? std::optional((inner / *job.checkpoint).string()) : std::nullopt;
  return job;
}

SeedState read_seed(const Plan& plan, const fs::path& folder, int seed) {
  SeedState state{.folder = seed_folder(plan, folder, seed), .seed = plan.base.seed + seed};
  // Read first, so that each is between champions that the jobs' summaries then cover.
  state.matches =
      plan.kind == RunKind::train ? state.matches : logged_matches(folder / state.folder);
  std::set<RunStatus> statuses;
  for (std::size_t arm = 0; arm < plan.arms.size(); ++arm) {
    const ArmSummary job = read_job(plan, folder, {seed, arm});
    statuses.insert(job.status);
    if (job.status != RunStatus::waiting || !job.trainer.empty()) {
      auto& rows = state.diagnoses[job.name] = diagnosis_rows(folder / job.folder());
      const std::uint64_t saved =
          job.diagnosed_after ? job.diagnosed_after->games : job.spent.games;
      std::erase_if(rows, [&](const DiagnosisRow& row) {
        return !job.diagnosis || row.spent.games > saved || row.spent.steps > job.spent.steps;
      });
      state.arms.push_back(job);
    }
  }
  std::erase_if(state.matches,
                [&](const NamedMatch& match) { return is_taken_back(match, state); });
  state.stages = standings_of(plan, state);
  const std::vector<ArmPair> pairs = compared_arms(plan.arms);
  for (Standing& standing : state.stages) {
    add_matches(standing, plan, state, pairs);
  }
  const bool has_all =
      state.stages.back().matches.size() == pairs.size() + outside_pairs(plan).size();
  statuses.insert(has_all ? RunStatus::finished : RunStatus::waiting);
  state.status = overall_status(statuses);
  return state;
}

void play_due_matches(const Plan& plan, const HeldFolder& folder, int seed,
                      std::optional<MetricsLog>& log, Workers& workers) {
  SeedState state = read_seed(plan, folder.path(), seed);
  const std::vector<ArmPair> pairs = compared_arms(plan.arms);
  if (pairs.empty() || state.arms.empty()) {
    return;
  }
  const auto row_of = [](const NamedMatch& match) {
    return joined({{"event", "comparison"}}, record(match));
  };
  const fs::path place = folder / state.folder;
  if (!log || logged_matches(place).size() > state.matches.size()) {
    log.emplace([=, inner = state.folder] { return folder / inner; }, pairs.size() > 1);
    log->begin_with(
        mapped(state.matches, [&](const NamedMatch& match) { return json_text(row_of(match)); }),
        state.arms.front().spent.train_seconds);
  }
  bool has_played = false;
  for (Standing& standing : state.stages) {
    const bool is_last = &standing == &state.stages.back();
    for (const ArmPair& pair : pairs) {
      const ArmSummary* arm_a = find_named(standing.arms, pair.a);
      const ArmSummary* arm_b = find_named(standing.arms, pair.b);
      if (arm_a == nullptr || arm_b == nullptr || standing.matches.contains(pair)) {
        continue;
      }
      const auto a = champion_of(*arm_a, folder.path(), is_last);
      const auto b = champion_of(*arm_b, folder.path(), is_last);
      if (a && b) {
        const MatchResult result =
            play_match(*a, *b, {plan.base.compare_games, state.seed}, workers);
        log->append(row_of(state.matches.emplace_back(
            NamedMatch{pair, result, {{pair.b, arm_b->spent}, {pair.a, arm_a->spent}}})));
        has_played = true;
      }
    }
    // A long step can end several stages, which then share their matches.
    for (Standing& each : has_played ? state.stages : std::span<Standing>()) {
      add_matches(each, plan, state, pairs);
    }
  }
  if (has_played) {
    replace_file(place / matches_file_name, json_text(matches_by_stage(state.stages)));
  }
}

}  // namespace c4
