#pragma once

#include <filesystem>

#include "base/workers.hpp"
#include "lab/study/jobs.hpp"

/// One seed of a study: its arms, and the matches between their final models.
namespace c4 {

struct JobWarning {
  std::string arm;  ///< empty for paired arms
  std::string text;
  bool is_failure = false;
};

struct SeedState {
  Json status;                   ///< a run's status, or `waiting`
  Json arms = Json::object();    ///< the summary of each that has begun, with its `status`
  Json matches = Json::array();  ///< those that are up to date
  Json comparison;               ///< of paired arms: their latest match
  std::vector<JobWarning> warnings;

  [[nodiscard]] bool has_finished(const std::string& arm) const;
};

SeedState read_seed(const Plan& study, const std::filesystem::path& folder, int seed);

/// Plays and stores the matches that are due, because both of their arms have finished.
void play_due_matches(const Plan& study, const std::filesystem::path& folder, int seed,
                      Workers& workers);

}  // namespace c4
