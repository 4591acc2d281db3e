#pragma once

#include "lab/config/config.hpp"
#include "lab/config/read.hpp"

/// The second step from a config to a plan: its arms and sweeps are spelt out. All is still text.
namespace c4 {

inline constexpr std::size_t max_arms = 256;
inline constexpr std::size_t longest_arm_name = 64;

// A run's folder has these beside its arms' folders, so no arm can take their names.
inline constexpr const char* checkpoints_folder_name = "checkpoints";
inline constexpr const char* seed_folder_prefix = "seed-";

struct ArmOutline {
  std::string family;  ///< its name in the config, which its variants share
  std::string name;
  bool is_added = false;       ///< to a stored config
  std::vector<Setting> own;    ///< those under `arms.FAMILY`
  std::vector<Setting> swept;  ///< one value of each key that it sweeps
};

struct Outline {
  RunKind kind = RunKind::train;
  std::vector<Setting> settings;  ///< all, as they were read
  std::vector<Setting> shared;
  std::vector<ArmOutline> arms;  ///< none for a training run
  std::string where;             ///< of the last key that makes arms, for messages
};

Outline expand(const ConfigSource& source, RunKind kind);

/// A resolved config is an experiment's if it has arms.
RunKind kind_of(std::span<const Setting> settings);

/// The NAME of `arms.NAME.KEY`, or nothing.
std::string arm_of(const Setting& setting);
/// The key without any `arms.NAME.` in front.
std::string own_key(const Setting& setting);
/// The key without any `arms.NAME.` or `sweep.` in front.
std::string plain_key(const Setting& setting);

/// What `sweep` or `tune` lists for an arm, by plain keys. The arm's own value or list outranks a
/// shared list, and a later list an earlier one.
std::vector<Setting> lists_under(const std::string& section, const std::string& arm,
                                 std::span<const Setting> settings);

/// Each variant with each of the values that this setting lists for its key.
std::vector<ArmOutline> sweep(std::span<const ArmOutline> variants, const Setting& values);
/// Names one family's variants as "genetic-population-8". If those names are too long or not
/// distinct, it leaves out the keys, and after that cuts and numbers them.
void name_variants(std::span<ArmOutline> variants);

}  // namespace c4
