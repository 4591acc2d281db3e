#pragma once

#include "lab/store/run_folder.hpp"
#include "train/saved_state.hpp"

/// What the releases bbf6206 and 8380665 stored, in today's formats. Nothing here writes, and each
/// function leaves what is up to date as it is. lab/config/upgrade.hpp has what needs no folder.
namespace c4 {

/// `folder` is the one that it was read from.
void upgrade_summary(Json& summary, const fs::path& folder);

/// One of a pair of arms had its name only as that of its folder.
void upgrade_config(ConfigSource& config, const fs::path& folder);

/// `cycle` is the latest line before it that ended a generation or the like, if there was one.
void upgrade_row(Json& row, std::string_view cycle);

/// An arm that had finished was measured again at each of its rival's comparisons.
void upgrade_diagnoses(std::vector<DiagnosisRow>& rows);

void upgrade_lineage(Json& lineage);

/// Two arms shared their checkpoints, in the folder above theirs. Empty if this job's did not,
/// and once its config.yaml has been written again. A job with no config.yaml may be one of those.
fs::path shared_checkpoints_of(const fs::path& job_folder);

/// Makes one of version 1 the checkpoint of this arm alone. Returns false if it lacks the arm.
bool upgrade_checkpoint(SavedState& state, const std::string& arm);

/// Adds those that a study kept in matches.json alone.
void upgrade_matches(std::vector<Json>& logged, const fs::path& seed_folder);

/// A study's job had a seed of its own, which it keeps if it has begun with it.
Config as_begun(Config job, const fs::path& job_folder);

}  // namespace c4
