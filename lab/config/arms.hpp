#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lab/config/draft.hpp"

/// Turns the keys under `arms` and `sweep` into an experiment's arms.
namespace c4 {

/// The NAME of `arms.NAME.KEY`, or nothing.
std::string arm_of(const Setting& setting);

/// The key without any `arms.NAME.` in front.
std::string own_key(const Setting& setting);

/// Whether it is under `arms` or `sweep`, and so not for the base config.
bool makes_arms(const Setting& setting);

/// Called with each name in a draft's `compare.against` that is no arm's.
using CheckPlayer = std::function<void(const Draft&, const std::string& name)>;

/// `overrides` are the last of the `settings`: those that came from `--set`. Only to a stored
/// config can they add an arm.
std::vector<ArmPlan> plan_arms(const Draft& base, std::span<const Setting> settings,
                               std::span<const Setting> overrides, bool is_stored,
                               const CheckPlayer& check);

}  // namespace c4
