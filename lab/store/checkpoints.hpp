#pragma once

#include "lab/context.hpp"
#include "train/saved_state.hpp"

namespace c4 {

inline constexpr int checkpoint_format_version = 2;

/// Writes a checkpoint after the newest, and only then removes all but the last `kept`. Returns its
/// path within the job's folder.
std::string save_checkpoint(const fs::path& job_folder, SavedState state, std::size_t kept);

void keep_latest_checkpoints(const fs::path& job_folder, std::size_t count);

struct Checkpoint {
  fs::path file;
  SavedState state;
  std::vector<fs::path> damaged;  ///< the newer ones that were passed over
};

/// The newest whole checkpoint, with a warning for each damaged one after it. Empty if there is
/// none at all. Throws InputError if all are damaged, or one is from a later c4lab.
std::optional<Checkpoint> load_checkpoint(const fs::path& job_folder, Context& context);

}  // namespace c4
