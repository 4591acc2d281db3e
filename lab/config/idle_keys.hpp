#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/keys/option.hpp"
#include "lab/config/changes.hpp"
#include "lab/config/plan.hpp"

/// Keys that do nothing, because of the value of another.
namespace c4 {

/// "does nothing, since learner.kind is td", or empty if it does something.
std::string why_idle(const Option& option, const Config& config);

/// A warning for each key that the user set and that no arm uses. The keys of a preset, and of a
/// resolved config, are not the user's.
std::vector<std::string> idle_key_warnings(const ConfigSource& source, const Plan& plan);

/// A warning for each key that a resume changes and that no arm uses.
std::vector<std::string> idle_key_warnings(std::span<const Change> changes, const Plan& plan);

/// A sentence for each such key in which arms differ that are otherwise the same.
std::vector<std::string> idle_difference_caveats(std::span<const ArmPlan> arms);

}  // namespace c4
