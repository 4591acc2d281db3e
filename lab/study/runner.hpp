#pragma once

#include <atomic>

#include "base/json.hpp"
#include "lab/context.hpp"
#include "lab/run/ranks.hpp"
#include "lab/run/run.hpp"
#include "lab/store/held_folder.hpp"

/// Runs a study's jobs, several at once and a stage at a time. Those that have finished are skipped
/// and the others resume. If one fails, the rest still run.
namespace c4 {

struct TeamResult {
  int failures = 0;
  bool was_stopped = false;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TeamResult, failures, was_stopped)

/// For rank 0, which also plays the matches and publishes.
Ending lead_study(const Plan& study, const HeldFolder& folder, const Team& team, Context& context);

/// For the leaders of the other teams. Rank 0 waits to hear the result.
TeamResult run_share_of_study(const Plan& study, const HeldFolder& folder, const Team& team,
                              Context& context);

}  // namespace c4
