#pragma once

#include "lab/store/metrics_log.hpp"
#include "lab/store/run_folder.hpp"

/// One seed of a run: its arms, and the matches between them at the end of each stage.
namespace c4 {

/// A seed at the end of a stage.
struct Standing {
  double share = 1;                       ///< of the budget
  std::vector<ArmSummary> arms;           ///< each that has got there, as it was then
  std::map<ArmPair, NamedMatch> matches;  ///< of those very champions, also against other players
};

struct SeedState {
  fs::path folder;  ///< from the run's
  std::uint64_t seed = 0;
  RunStatus status = RunStatus::waiting;
  std::vector<ArmSummary> arms;  ///< each that has begun, with paths from the run's folder
  std::map<std::string, std::vector<DiagnosisRow>> diagnoses;  ///< by arm: those that are saved
  std::vector<NamedMatch> matches;  ///< between arms: all that those champions have played
  std::vector<Standing> stages;     ///< the last is that of the finished arms
};

/// A job's summary, up to date: a live one adds its progress since the last save. One that has not
/// begun is `waiting`, and so is one that has since lost its model or got a larger budget.
ArmSummary read_job(const Plan& plan, const fs::path& folder, JobId id);

SeedState read_seed(const Plan& plan, const fs::path& folder, int seed);

/// With several seeds, these are the ends of the plan's stages, by which the seeds line up. One
/// seed has a stage for each comparison. Leaves their matches to the caller.
std::vector<Standing> standings_of(const Plan& plan, const SeedState& seed);

/// Plays and logs the matches that are due, because both of their arms have ended a stage. It opens
/// the seed's log if that is still empty.
void play_due_matches(const Plan& plan, const HeldFolder& folder, int seed,
                      std::optional<MetricsLog>& log, Workers& workers);

}  // namespace c4
