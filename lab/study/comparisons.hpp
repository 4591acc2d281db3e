#pragma once

#include <functional>
#include <span>
#include <string>

#include "lab/config/arm_pairs.hpp"
#include "lab/study/seed.hpp"

/// The `comparisons` of a study's summary, and the sentence that sums them up.
namespace c4 {

/// The stage that speaks for an arm or a pair: the last, once half of the seeds that have begun are
/// there, and until then the latest of those that most seeds have ended.
std::size_t leading_stage(std::span<const SeedState> seeds,
                          const std::function<bool(const Standing&)>& is_there);
std::size_t leading_stage(std::span<const SeedState> seeds, const ArmPair& pair);

/// The pairs' intervals hold together. Returns the strongest arm among them.
std::string add_comparisons(Json& summary, const Plan& study, std::span<const ArmPair> pairs,
                            std::span<const SeedState> seeds);

/// From the comparisons between arms, and the `verdict`.
std::string word_the_verdict(Json& summary, const Plan& study);

}  // namespace c4
