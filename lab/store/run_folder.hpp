#pragma once

#include "lab/config/expand.hpp"
#include "lab/config/jobs.hpp"
#include "lab/context.hpp"
#include "lab/store/held_folder.hpp"
#include "lab/store/records.hpp"
#include "nn/model_file.hpp"

/// Where a run's files are. A job's folder is a training run's, and a seed's is that of an
/// experiment with one seed, so all three can be read in one way.
namespace c4 {

inline constexpr int run_format_version = 2;

inline constexpr const char* config_file_name = "config.yaml";
inline constexpr const char* model_file_name = "model.safetensors";    ///< the champion
inline constexpr const char* latest_file_name = "latest.safetensors";  ///< the one between saves
inline constexpr const char* milestones_folder_name = "milestones";
inline constexpr const char* metrics_file_name = "metrics.jsonl";
inline constexpr const char* summary_file_name = "summary.json";
inline constexpr const char* progress_file_name = "progress.json";
inline constexpr const char* matches_file_name = "matches.json";
inline constexpr const char* report_file_name = "report.html";
inline constexpr const char* first_champion_file_name = "first-champion.safetensors";
inline constexpr const char* starts_folder_name = "starting-models";
inline constexpr const char* opponents_folder_name = "compare.against";  ///< no arm can be so named
inline constexpr const char* search_file_name = "tune.yaml";
inline constexpr const char* tuned_file_name = "best.yaml";

inline std::string own_file_name(const TrainerKind& trainer) {
  return fmt::format("{}.json", trainer.file);
}

/// Rounds count from 0 here, and from 1 in the name.
fs::path round_folder(const fs::path& folder, int round);
/// Seeds count from 0 here, and from 1 in the name.
std::string seed_name(int seed);

// Each gives a path from the run's folder, which is empty if the run has no other seed or job.
fs::path seed_folder(const Plan& plan, const fs::path& folder, int seed);
fs::path job_folder(const Plan& plan, const fs::path& folder, JobId job);

/// Returns whether it was not there before. Throws InputError if it cannot be made.
bool make_folder(const fs::path& folder);
/// In `runs`, with the time in its name.
fs::path make_new_folder(const std::string& run_name);

/// Makes the run's folder and writes its config. With no folder given, makes a new one in `runs`.
/// Throws InputError, having written nothing, if a run or any file of one is there already.
HeldFolder claim_folder(const Plan& plan, const std::optional<fs::path>& wanted,
                        const Context& context);

/// Writes config.yaml unless it has these keys already, so that a user's comments stay.
void store_config(const Plan& plan, const fs::path& folder);

/// Gives a study's first seed its own folder, moving there what the run had before it became one.
/// `DIR/NAME` is then a link to each of that seed's arms. A copy in a link's place would go stale,
/// so it is set aside with a warning.
void arrange_first_seed(const Plan& study, const fs::path& folder, Context& context);

/// Throws InputError if the file is a run's champion or milestone, which may be the only copy of
/// days of work.
void refuse_a_runs_own(const fs::path& file);

/// Whether a run was started in this folder. If not, require_run() throws InputError.
bool is_run(const fs::path& folder);
void require_run(const fs::path& folder);
/// Whether `tune` was started in this folder.
bool is_tuning(const fs::path& folder);

/// The folder of the experiment that this one is a seed or a job of, or else this one.
fs::path whole_run_of(const fs::path& folder);

/// Of a run or of a search, whichever board that is.
std::optional<BoardSize> board_of_run(const fs::path& folder);

/// The plan of a run's config.yaml.
Plan stored_plan(const fs::path& folder, std::span<const Setting> overrides = {});

/// Null if the file is missing. Throws InputError if it is not a JSON object.
Json read_json_object(const fs::path& file);

/// The folder's summary.json in today's format, or null if it has none yet. Throws InputError if
/// it is damaged, or from a later c4lab.
Json read_summary(const fs::path& folder);
/// Null instead of throwing, since a damaged summary must not stand in the way of a resume.
Json summary_if_whole(const fs::path& folder);

/// Empty if the file is missing or damaged.
std::optional<Model> whole_model(const fs::path& file);

/// Removes the half-written files of a process that was killed.
void remove_drafts(const fs::path& folder, bool is_recursive);

}  // namespace c4
