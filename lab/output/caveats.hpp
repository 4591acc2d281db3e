#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lab/experiment/summary.hpp"

/// Why a verdict may mean little, in sentences that are shown before it.
namespace c4 {

/// The arms that have been compared, each as it was then.
using SeedResult = std::vector<ArmSummary>;

enum class CycleCount : std::uint8_t { counted, still_to_come };

/// For a run's one seed, or a study's many.
std::vector<std::string> caveats(std::span<const ArmPlan> arms, std::span<const SeedResult> seeds,
                                 CycleCount cycles = CycleCount::counted);

/// About the finished arms, and the earlier champions that a comparison still rests on.
std::vector<std::string> caveats_of(const Summary& summary,
                                    CycleCount cycles = CycleCount::counted);

std::optional<std::string> collapse_caveat(std::string_view name, const Habits& habits,
                                           bool is_compared);

/// For models that look ahead, and their opponents that do not.
std::string look_ahead_caveat(std::span<const std::string> helped,
                              std::span<const std::string> unaided);

std::string fault_caveat(std::string_view name, const Faults& faults);

}  // namespace c4
