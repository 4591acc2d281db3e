#pragma once

#include <optional>
#include <span>
#include <string>

#include "lab/config/config.hpp"

/// What a run can tell about its future from its speed so far.
namespace c4 {

/// An arm's training time from here to the end of its budget. Empty while that depends on a speed
/// not yet measured.
std::optional<double> seconds_left(const Budget& budget, const Spent& spent);

/// The same for arms of which `lanes` train at once.
std::optional<double> seconds_left(const Budget& budget, std::span<const Spent> arms, int lanes);

/// A warning, if the arm's budget will end before its trainer's first cycle does.
std::optional<std::string> short_budget_warning(const ArmPlan& arm, const Spent& spent);

}  // namespace c4
