#pragma once

#include <atomic>

#include "base/json.hpp"
#include "lab/console.hpp"
#include "lab/store/held_folder.hpp"
#include "lab/teams.hpp"

/// Runs a study's jobs, several at once. Those that have finished are skipped and the others
/// resume. If one fails, the rest still run.
namespace c4 {

/// For rank 0, which also plays the matches and publishes. Returns the summary, with its `folder`.
Json lead_study(const Plan& study, const HeldFolder& folder, const Team& team, Console& console,
                const std::atomic<bool>& stop);

/// For the leaders of the other teams. Returns how many jobs failed, which rank 0 waits to hear.
int run_share_of_study(const Plan& study, const HeldFolder& folder, const Team& team,
                       Console& console, const std::atomic<bool>& stop);

}  // namespace c4
