#pragma once

#include "lab/config/config.hpp"
#include "train/populations/spread_population.hpp"

/// Both sides of lending ranks to an arm.
namespace c4 {

/// The arm's members, on its device and spread over its ranks.
std::unique_ptr<Population> make_population(const ArmPlan& arm, const RankShare& share,
                                            Workers& workers);

/// A helper's whole life: it serves one arm after another, until dismissed.
void help(int leader);
void dismiss(std::span<const int> helpers);

}  // namespace c4
