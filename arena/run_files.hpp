#pragma once

/// The names in a run's folder by which a player is found there. lab/store/ has the others.
namespace c4 {

inline constexpr const char* config_file_name = "config.yaml";
inline constexpr const char* model_file_name = "model.safetensors";  ///< the champion
inline constexpr const char* milestones_folder_name = "milestones";

}  // namespace c4
