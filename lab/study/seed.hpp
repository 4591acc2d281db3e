#pragma once

#include <map>

#include "base/files.hpp"
#include "base/workers.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/run/results.hpp"
#include "lab/study/jobs.hpp"

/// One seed of a study: its arms, and the matches between them at the end of each stage.
namespace c4 {

struct JobWarning {
  std::string arm;  ///< empty for paired arms
  std::string text;
  bool is_failure = false;
};

/// A seed at the end of a stage.
struct Standing {
  std::vector<ArmSummary> arms;           ///< each that has got there, as it was then
  std::map<ArmPair, NamedMatch> matches;  ///< of those very champions, also against other players
};

struct SeedState {
  std::uint64_t seed = 0;
  RunStatus status = RunStatus::waiting;
  std::vector<ArmSummary> arms;         ///< each that has begun
  std::map<std::string, Summary> jobs;  ///< by the name of each of those
  std::vector<Standing> stages;         ///< the last is that of the finished arms
  std::optional<NamedMatch> match;      ///< of paired arms: their latest

  std::vector<std::pair<std::string, double>> running_jobs;  ///< their folders, and the share used
  std::vector<JobWarning> warnings;
};

SeedState read_seed(const Plan& study, const fs::path& folder, int seed);

/// Plays and stores the matches that are due, because both of their arms have ended a stage.
void play_due_matches(const Plan& study, const fs::path& folder, int seed, Workers& workers);

}  // namespace c4
