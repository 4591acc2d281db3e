#pragma once

#include <optional>
#include <span>

#include "base/files.hpp"
#include "base/json.hpp"
#include "lab/config/config.hpp"
#include "lab/context.hpp"
#include "lab/store/held_folder.hpp"
#include "nn/model_file.hpp"

namespace c4 {

inline constexpr int run_format_version = 1;

inline constexpr const char* config_file_name = "config.yaml";
inline constexpr const char* model_file_name = "model.safetensors";    ///< the champion
inline constexpr const char* latest_file_name = "latest.safetensors";  ///< the same, between saves
inline constexpr const char* milestones_folder_name = "milestones";
inline constexpr const char* metrics_file_name = "metrics.jsonl";
inline constexpr const char* summary_file_name = "summary.json";
inline constexpr const char* progress_file_name = "progress.json";

inline constexpr const char* matches_file_name = "matches.json";
inline constexpr const char* report_file_name = "report.html";
inline constexpr const char* first_champion_file_name = "first-champion.safetensors";
inline constexpr const char* checkpoints_folder_name = "checkpoints";
inline constexpr const char* starts_folder_name = "starting-models";
inline constexpr const char* opponents_folder_name = "compare.against";  ///< no arm can be so named
inline constexpr const char* search_file_name = "tune.yaml";
inline constexpr const char* tuned_file_name = "best.yaml";
inline constexpr const char* seed_folder_prefix = "seed-";

inline std::string own_file_name(const TrainerKind& trainer) {
  return fmt::format("{}.json", trainer.file);
}

/// Seeds count from 0 here, and from 1 in the name.
fs::path seed_folder(const fs::path& folder, int seed);
/// So do the rounds of a `tune`.
fs::path round_folder(const fs::path& folder, int round);

/// Where an arm's files are, relative to the run's folder. Empty for a training run.
fs::path arm_subfolder(const Plan& plan, const ArmPlan& arm);

/// Returns whether it was not there before. Throws InputError if it cannot be made.
bool make_folder(const fs::path& folder);
/// In `runs`, with the time in its name.
fs::path make_new_folder(const std::string& run_name);

/// Makes the run's folder and writes its config. With no folder given, makes a new one in `runs`.
/// Throws InputError, having written nothing, if a run or any file of one is there already.
HeldFolder claim_folder(const Plan& plan, const std::optional<fs::path>& wanted,
                        const Context& context);

/// Makes `DIR/NAME` a link to each arm of the first seed, so that it is a player, as in any
/// experiment. A copy in a link's place would go stale, so it is set aside with a warning.
void link_first_seed(const Plan& study, const fs::path& folder, Context& context);

/// Throws InputError if `--out` names a run's champion or milestone, which may be the only copy of
/// days of work.
void refuse_a_runs_own(const fs::path& file);

/// Whether a run was started in this folder. If not, require_run() throws InputError.
bool is_run(const fs::path& folder);
void require_run(const fs::path& folder);
/// Whether a `tune` was.
bool is_tuning(const fs::path& folder);

/// The plan of a run's config.yaml.
Plan stored_plan(const fs::path& folder, std::span<const Setting> overrides = {});

/// Null if the file is missing. Throws InputError if it is not a JSON object.
Json read_json_object(const fs::path& file);

/// Empty if the file is missing or damaged.
std::optional<Model> whole_model(const fs::path& file);

/// Whether each arm of a run that is no study has a whole champion.
bool has_whole_models(const Plan& plan, const fs::path& folder);

bool is_arm_folder(const fs::path& folder);

/// The folder of the experiment that this one is an arm of, or else this one.
fs::path whole_run_of(const fs::path& folder);

/// The same, but for one arm's job in a study, the study's.
fs::path resumable_run_of(const fs::path& folder);

/// Removes the half-written files of a process that was killed.
void remove_drafts(const fs::path& folder, bool is_recursive);

}  // namespace c4
