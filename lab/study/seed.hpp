#pragma once

#include <filesystem>
#include <map>

#include "base/workers.hpp"
#include "lab/config/arm_pairs.hpp"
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
  std::map<std::string, Json> arms;  ///< the summary, as it was then, of each that has got there
  std::map<ArmPair, Json> matches;   ///< of those very champions, also against other players
};

struct SeedState {
  Json status;                     ///< as a run's
  Json arms = Json::object();      ///< the summary of each that has begun, with its `status`
  std::vector<Standing> stages;    ///< the last is that of the finished arms
  Json comparison;                 ///< of paired arms: their latest match
  std::vector<Json> running_jobs;  ///< the `folder` and `share_used` of each
  std::vector<JobWarning> warnings;
};

SeedState read_seed(const Plan& study, const std::filesystem::path& folder, int seed);

/// Plays and stores the matches that are due, because both of their arms have ended a stage.
void play_due_matches(const Plan& study, const std::filesystem::path& folder, int seed,
                      Workers& workers);

}  // namespace c4
